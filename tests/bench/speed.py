"""The table of speed."""

import shutil
from types import SimpleNamespace

from tests.bench import at_scale, cold_start, hooks, in_process, over_http
from tests.bench.tables import heading, row

AT_EACH_SIZE = {
    "Answer to an agent that waits at `/mcp`, p95": "{http.remote:.0f} ms",
    "Answer to an agent that waits in `threadbox mcp`, p95": "{http.local:.0f} ms",
    "Answer to a hook, p95": "{http.hook:.0f} ms",
    "Message to a worker's command, p95": "{http.worker:.0f} ms",
    "Send to row drawn in Chromium, p95": "{http.tab:.0f} ms",
    "Send over HTTP into a named thread, median": "{http.send:.1f} ms, against {http.ntfy:.1f} for ntfy's publish",
    "First inbox page, as the app asks for it": "{http.inbox:.0f} ms, {local.inbox:.0f} KB",
    "`list_inbox` with its default of 50 rows a section": "{http.whole_inbox:.0f} ms, {local.whole_inbox:.0f} KB",
    "Warm search, p95": "{http.search:.0f} ms",
    "First search after a cold start": "{http.first_search:.1f} s",
    "Write units: a 500-byte send into a named thread": "{local.named_units:.1f}",
    "The same into an agent session's thread": "{local.session_units:.1f}",
    "The same, starting a thread": "{local.new_units:.1f}",
    "Local server: start": "{http.start:.1f} s",
    "Local server: memory, with the search index": "{http.memory:,.0f} MB",
}
ONCE = {
    "First inbox page with ten times the projects": "{projects_time:.0f} ms, {projects_bytes:.0f} KB",
    "Cold search at {posts:,} posts": "{cold_search:.1f} s, for a snapshot of {snapshot:,.0f} MB",
    "300 idle waiters on sockets": "{on_sockets:.1f}% of a core",
    "300 idle waiters in `wait_for_reply` over HTTP": "{in_requests:.1f}% of a core",
    "Cold start of a built command": "{cold:.0f} ms, against {floor:.0f} for its libraries alone",
    "Hooks with nothing to do, for one tool call": "{hook:.0f} ms",
}


def _measured(source, scratch):
    return {
        name: SimpleNamespace(**module.measure(shutil.copytree(source, scratch / f"{name}-{source.name}")))
        for name, module in [("local", in_process), ("http", over_http)]
    }


def print_table(sources, scratch):
    at_each_size = [_measured(each, scratch) for each in sources]
    heading("Measure", *(f"{int(each.name):,} threads" for each in sources))
    for measure, cell in AT_EACH_SIZE.items():
        row(measure, *(cell.format(**found) for found in at_each_size))

    found = at_scale.measure(sources[-1], scratch) | {"hook": hooks.measure(scratch)}
    found["cold"], found["floor"] = cold_start.measure(scratch)
    heading("Measure", "Result")
    for measure, cell in ONCE.items():
        row(measure.format(**found), cell.format(**found))
