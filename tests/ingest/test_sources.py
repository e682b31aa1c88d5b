from tarapp.ingest.sources import SYSTEM_FILE, walk


def test_a_mail_servers_own_files_are_excluded_but_not_a_clients_of_a_like_name(tmp_path):
    for name in ("dovecot.index.cache", "dovecot-uidlist", "Dovecot-lease.pdf", "Dovecot.docx"):
        (tmp_path / name).write_text("Words")
    kept = {entry.name for entry in walk(tmp_path, None) if entry.content != SYSTEM_FILE}
    assert kept == {"Dovecot-lease.pdf", "Dovecot.docx"}
