"""The Lab: classifiers compared on one split of the coded documents."""
