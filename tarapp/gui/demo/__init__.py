"""The Demo step: a guided tour of a review that is played, not saved."""
