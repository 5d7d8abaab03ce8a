// Plays an explorer's recording, which helpers/course/in_kernel/recorder.py describes.
// Nothing is computed or plotted here: a state is looked up, and its pieces are put on the page.

{
  const make = (tag, properties = {}, ...children) => {
    const element = Object.assign(document.createElement(tag), properties)
    element.append(...children)
    return element
  }

  async function load(src) {
    const script = make("script", { src })
    await new Promise((onload, onerror) =>
      document.head.append(Object.assign(script, { onload, onerror })),
    )
    script.remove()
    const bytes = Uint8Array.from(atob(script.recording), (letter) => letter.charCodeAt(0))
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))
    return new Response(stream).json()
  }

  // Each kind of control has an element, a way to read its stop, and a way to show one.
  const KINDS = {
    slider({ label, labels }, id) {
      const input = make("input", { type: "range", id, min: 0, max: labels.length - 1 })
      const value = make("span", { className: "value", ariaHidden: "true" })
      value.style.minWidth = `${Math.max(...labels.map((text) => text.length))}ch`
      let shown, offered, dragging
      for (const type of ["pointerdown", "pointerup", "pointercancel", "keydown"]) {
        input.addEventListener(type, () => (dragging = type === "pointerdown"))
      }
      return {
        element: make("div", {}, make("label", { htmlFor: id }, label), input, value),
        // The track keeps its full scale, so a step by key has to jump the stops left out.
        read() {
          const step = input.value - shown
          const byKey = !dragging && Math.abs(step) === 1
          return byKey ? offered[offered.indexOf(shown) + step] : Number(input.value)
        },
        show(stop, stops) {
          input.value = shown = stop
          offered = stops
          input.ariaValueText = value.textContent = labels[stop]
        },
      }
    },
    menu({ label, labels }, id) {
      const select = make("select", { id }, ...labels.map((text) => make("option", {}, text)))
      return {
        element: make("div", {}, make("label", { htmlFor: id }, label), select),
        read: () => select.selectedIndex,
        show: (stop) => (select.selectedIndex = stop),
      }
    },
    switch({ label }, id) {
      const input = make("input", { type: "checkbox", id })
      return {
        element: make("div", {}, input, make("label", { htmlFor: id }, label)),
        read: () => Number(input.checked),
        show: (stop) => (input.checked = Boolean(stop)),
      }
    },
  }

  const least = (items, cost) => items.reduce((best, one) => (cost(one) < cost(best) ? one : best))

  function play(box, { backdrop, controls, limits, grids, texts }) {
    const still = box.querySelector("img")
    const picture = make("div", { className: "drawing", role: "img", ariaLabel: still.alt })
    // A shadow root keeps the names of one drawing's clip paths from those of another.
    const root = picture.attachShadow({ mode: "open" })
    root.innerHTML = `<style>svg { display: block; width: 100%; height: 100% }</style>${backdrop}`
    const svg = root.querySelector("svg")
    const moving = svg.appendChild(document.createElementNS(svg.namespaceURI, "g"))
    picture.style.aspectRatio = `${still.getAttribute("width")} / ${still.getAttribute("height")}`
    const readout = box.querySelector(".output")
    const inputs = controls.map((one, k) => KINDS[one.kind](one, `${box.dataset.recording}-${k}`))
    let wanted

    // Shows the recorded state nearest to `wanted`, and puts every control where that state is.
    function show(moved) {
      const distance = (grid) =>
        controls
          .map((one, k) => one.kind !== "slider" && grid.stops[k][0] !== wanted[k])
          .reduce((sum, differs, k) => sum + differs * (k === moved ? controls.length : 1), 0)
      const grid = least(grids, distance)
      let number = 0
      grid.stops.forEach((stops, k) => {
        const stop = least(stops, (one) => Math.abs(one - wanted[k]))
        // A slider that a menu has displaced returns when it can. One that was moved stays as shown.
        if (controls[k].kind !== "slider" || k === moved) wanted[k] = stop
        inputs[k].show(stop, stops)
        number = number * stops.length + stops.indexOf(stop)
      })
      const [words, ...pieces] = grid.states[number].map((piece) => texts[piece])
      moving.innerHTML = pieces.join("")
      readout.innerHTML = words
    }

    inputs.forEach(({ element, read }, k) =>
      element.addEventListener("input", () => {
        wanted[k] = read()
        show(k)
        box.dispatchEvent(new CustomEvent("explorer-moved", { bubbles: true, detail: [...wanted] }))
      }),
    )
    box.showState = (state = controls.map((one) => one.opening)) => {
      if (String(state) === String(wanted)) return
      wanted = [...state]
      show()
    }
    const panel = box.querySelector(".explorer-controls")
    panel.replaceChildren(...inputs.map((one) => one.element))
    still.replaceWith(picture)
    // One lasting region, since a screen reader does not speak one that has just been added.
    readout.role = "status"
    if (limits) box.append(make("div", { className: "limits" }, limits))
    const readouts = new Set(grids.flatMap((grid) => grid.states.map(([words]) => texts[words])))
    box.longestReadouts = [...readouts].sort((a, b) => b.length - a.length).slice(0, 20)
    box.showState(box.state)
    if (document.activeElement === panel) {
      const fields = [...panel.querySelectorAll("input, select")]
      fields.at(box.enteredFromBelow ? -1 : 0).focus()
    }
    panel.removeAttribute("tabindex")
    box.classList.add("moves")
    box.dispatchEvent(new Event("explorer-ready", { bubbles: true }))
  }

  const watcher = new IntersectionObserver(
    (entries) =>
      entries.forEach(async ({ isIntersecting, target: box }) => {
        if (!isIntersecting) return
        watcher.unobserve(box)
        try {
          play(box, await load(box.dataset.recording))
        } catch {
          box.querySelector(".explorer-controls").append(" Its recording could not be loaded.")
        }
      }),
    { rootMargin: "300px" },
  )

  // Until the controls are there, Tab stops where they will be. That scrolls the explorer into
  // view, so it loads, and then a control takes the focus.
  function watch(box) {
    const panel = box.querySelector(".explorer-controls")
    panel.tabIndex = 0
    panel.addEventListener("focus", ({ relatedTarget: last }) => {
      const place = last && box.compareDocumentPosition(last)
      box.enteredFromBelow = place & Node.DOCUMENT_POSITION_FOLLOWING
    })
    watcher.observe(box)
  }

  // Shows the state that an "explorer-moved" event gave, or else the opening one. An explorer that
  // has not loaded keeps the state until it has.
  window.setExplorer = (box, state) => {
    box.state = state
    box.showState?.(state)
  }
  window.watchExplorers = () =>
    document.querySelectorAll(".explorer[data-recording]").forEach(watch)
  if (!window.Reveal) addEventListener("DOMContentLoaded", watchExplorers)
}
