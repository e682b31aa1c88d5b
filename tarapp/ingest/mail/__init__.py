"""Email in its several forms. Outlook's are turned into internet messages, which one reader then reads."""
