"""What belongs to this working copy alone, and so is not in the ledger."""

from typing import Any

import orjson

from tarapp.store.connection import Store


def load_settings(store: Store) -> dict[str, Any]:
    return {name: orjson.loads(value) for name, value in store.rows("SELECT name, value FROM settings")}


def save_setting(store: Store, name: str, value: object) -> None:
    with store.write() as db:
        db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, orjson.dumps(value).decode()))
