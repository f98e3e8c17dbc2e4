from pipeline_sim.web.bundle import bundle

# Streamlit cleans up after a call at once if newer data has overtaken it, and again when the element is removed.
OVERTAKEN_THEN_REMOVED = """
const parent = document.body.appendChild(document.createElement("div"));
const hosts = [];
const showFrom = (step) =>
  show(parent, (_, host) => hosts.push(host), { data: { id: "same" }, version: "1", start: { step }, words: {} }, null);
const state = () => hosts.map(({ root, memory, signal }) => [root.isConnected, memory.step, signal.aborted]);

showFrom(0);
hosts[0].memory.step = 5;
showFrom(1)();
const cleanUp = showFrom(2);
const overtaken = state();
parent.remove();
cleanUp();
return { overtaken, removed: state() };
"""


def test_a_view_outlives_an_overtaken_rerun_and_ends_with_its_element(browser):
    with browser.new_context() as context:
        seen = context.new_page().evaluate(f"() => {{ {bundle('share/main.js').script} {OVERTAKEN_THEN_REMOVED} }}")
    assert seen == {"overtaken": [[True, 5, False]], "removed": [[False, 5, True]]}
