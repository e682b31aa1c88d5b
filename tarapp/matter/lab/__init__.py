"""The Lab: classifiers compared on one split of the coded documents."""

KEYWORDS_SETTING = "lab keywords"  # the search that the Lab and the demo last compared with
