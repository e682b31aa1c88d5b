"""SciPy and scikit-learn are slow to import, so they are imported where they are first needed.

Their modules import one another, and two threads that do it at once can each be handed half of one.
"""

import threading

ONE_AT_A_TIME = threading.RLock()
