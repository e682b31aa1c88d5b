"""The matter file, and every SQL statement."""

import sys

import sqlcipher3

# sqlite-utils picks its driver, and so the exceptions that it catches, by this name when it is first imported.
sys.modules["pysqlite3"] = sqlcipher3
sys.modules["pysqlite3.dbapi2"] = sqlcipher3.dbapi2
