"""How the kinds of file that several readers meet begin."""

COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # OLE: Office 97 to 2003, and Outlook's MSG
OUTLOOK_STORE = b"!BDN"
TNEF = b"\x78\x9f\x3e\x22"  # winmail.dat
ZIP = b"PK\x03\x04"
