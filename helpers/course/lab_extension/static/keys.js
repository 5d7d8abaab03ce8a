// A JupyterLab extension that needs no build: it imports nothing, so this file is its whole
// module-federation container. It changes no setting, so an administrator's shortcuts stay.

{
  const STYLES = new URL("slides.css", document.currentScript.src)
  const STEPS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 }

  // Keys pressed in an explorer are its own, except those that save, run or leave the cell.
  function keepKeyInExplorer(event) {
    const forJupyter =
      event.ctrlKey || event.metaKey || event.key === "Escape" || (event.shiftKey && event.key === "Enter")
    // The mark goes on the focused element itself, since that is what the shortcuts select.
    if (event.target.closest?.(".explorer")) {
      event.target.toggleAttribute("data-lm-suppress-shortcuts", !forJupyter)
    }
  }

  // A click on a slider's track moves the handle, but leaves the focus on the cell.
  function focusHandle(event) {
    event.target.closest?.(".explorer .noUi-target")?.querySelector(".noUi-handle").focus()
  }

  // ipywidgets gives a handle no name, and has a screen reader speak the number of its stop.
  // Every slider has a readout with its value as text, even where that readout is hidden.
  function describeHandles() {
    for (const explorer of document.getElementsByClassName("explorer")) {
      for (const handle of explorer.querySelectorAll(".noUi-handle")) {
        const slider = handle.closest(".widget-slider")
        copyText(slider?.querySelector(".widget-label"), handle, "aria-label")
        copyText(slider?.querySelector(".widget-readout"), handle, "aria-valuetext")
      }
    }
  }

  // Setting an attribute to the text that it already has would wake the observer for ever.
  function copyText(source, handle, attribute) {
    const text = source?.textContent.trim()
    if (text && handle.getAttribute(attribute) !== text) handle.setAttribute(attribute, text)
  }

  // jupyterlab-deck shows the slide of the active cell. Its own keys lose to JupyterLab's, which
  // jump between headings and fold sections.
  function turnSlide(event, notebook) {
    const step = event.key === " " && event.shiftKey ? -1 : STEPS[event.key]
    const presenting = document.body.dataset.jpDeckMode === "presenting" && notebook?.widgets
    if (!step || !presenting || event.ctrlKey || event.metaKey || event.altKey) return
    const busy = event.target.closest(".explorer, input, select, textarea, [contenteditable=true], .jp-Dialog")
    if (busy && !event.key.startsWith("Page")) return
    event.preventDefault()
    event.stopPropagation()
    const starts = notebook.widgets.flatMap((cell, index) =>
      !index || cell.model.getMetadata("slideshow")?.slide_type === "slide" ? [index] : [],
    )
    const next = starts[starts.findLastIndex((start) => start <= notebook.activeCellIndex) + step]
    if (next === undefined) return
    document.activeElement.blur()
    notebook.mode = "command"
    notebook.activeCellIndex = next
  }

  const plugin = {
    id: "vanishing-errors:keys",
    autoStart: true,
    activate(app) {
      document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: STYLES }))
      addEventListener("keydown", keepKeyInExplorer, true)
      addEventListener("keydown", (event) => turnSlide(event, app.shell.currentWidget?.content), true)
      addEventListener("pointerup", focusHandle, true)
      const changes = { subtree: true, childList: true, attributeFilter: ["aria-valuetext"] }
      new MutationObserver(describeHandles).observe(document.body, changes)
    },
  }

  window._JUPYTERLAB ??= {}
  window._JUPYTERLAB["vanishing-errors"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  }
}
