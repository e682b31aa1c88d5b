"""A part of window.py: the Search step."""

from functools import partial

from tarapp.gui.search.kin_dialog import show_duplicates, show_similar, show_thread
from tarapp.matter.search.duplicates import NEAR_DUPLICATES
from tarapp.matter.search.threads import THREADS


def run(bench):
    step, session, word = bench.step("Search"), bench.session, bench.options.query
    page, searches = step.results, [word, "the", "price PRE/5 cap*", "the PRE/3 of", "*ing"]

    def listed():
        return page.results and (not len(page.results.numbers) or page.list.hit(0))

    for query in searches:
        bench.time(f"search: {query}", partial(step.search, query), listed)
        bench.time("  and its facets", lambda: None)
    step.tabs.setCurrentWidget(step.terms)
    step.terms.terms.setPlainText("\n".join(searches[:3]))
    bench.time("term report of three", step.terms.count)
    if session.matter.catalogue.size > 200_000:
        return  # the rest wait for minutes of background work
    bench.time("threads and near duplicates are found", lambda: None, lambda: not session.tasks.pending)
    for show, groups in ((show_thread, THREADS), (show_duplicates, NEAR_DUPLICATES), (show_similar, THREADS)):
        found = groups.known(session.matter)
        bench.time(show.__name__.replace("_", " "), partial(show, session, int(found.sizes.argmax()) if found else 1))
        if bench.dialog:
            bench.dialog.close()
    step.tabs.setCurrentWidget(step.words)
    for name in ("related words, the first time", "related words"):
        bench.time(name, partial(step.words.ask, word), lambda: not session.tasks.pending)
