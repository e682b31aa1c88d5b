"""The Search step, and the documents that go with one."""
