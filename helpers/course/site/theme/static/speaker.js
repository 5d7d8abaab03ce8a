// Handles a lecture's keys, and keeps reveal.js's speaker's view in step with the audience.
//
// This runs in the audience's window, in the speaker's window that it opens, and in that window's
// two previews, which are frames of the same deck. Only the audience's window turns slides: the
// others ask it to, and then follow. Nothing that arrives in a message is sent back, so nothing echoes.

{
  const SCRIPT = document.currentScript.src

  // Pages in a folder have no origin to name. There, a message is known by its window alone.
  const isServed = (origin) => /^https?:/.test(origin)
  const send = (target, message) =>
    target?.postMessage(JSON.stringify(message), isServed(origin) ? origin : "*")

  function receive(isSender, handle) {
    addEventListener("message", (event) => {
      const isOurs = isServed(origin) ? event.origin === origin : !isServed(event.origin)
      const isText = typeof event.data === "string"
      if (isOurs && isText && event.source && isSender(event.source)) {
        handle(JSON.parse(event.data), event.source)
      }
    })
  }

  // These keys work whatever has the focus. A clicker sends the first four.
  const ALWAYS = {
    pagedown: "next",
    pageup: "prev",
    b: "togglePause",
    ".": "togglePause",
    f: "fillScreen",
    s: "openSpeakersView",
  }
  const UNLESS_ON_A_CONTROL = {
    arrowright: "next",
    arrowdown: "next",
    " ": "next",
    arrowleft: "prev",
    arrowup: "prev",
    "shift+ ": "prev",
  }
  const isModified = (event) => event.ctrlKey || event.altKey || event.metaKey
  const isOnControl = (event) => event.target.matches?.("input, select")

  function onKeys(run, otherKeys = {}) {
    addEventListener(
      "keydown",
      (event) => {
        if (isModified(event) || event.target.matches?.(".jump-to-slide-input")) return
        const key = event.key.toLowerCase()
        const other = !isOnControl(event) && otherKeys[event.shiftKey ? `shift+${key}` : key]
        const command = ALWAYS[key] ?? other
        if (!command) return
        event.preventDefault()
        event.stopImmediatePropagation()
        run(command)
      },
      { capture: true },
    )
  }

  const fillScreen = () => document.documentElement.requestFullscreen()

  // `states` has the state of each explorer that has been moved, by the name of its recording.
  function showExplorers(states) {
    for (const box of document.querySelectorAll(".explorer[data-recording]")) {
      setExplorer(box, states[box.dataset.recording])
    }
  }

  function onExplorerMoved(handle) {
    addEventListener("explorer-moved", ({ target, detail }) =>
      handle({ [target.dataset.recording]: detail }),
    )
  }

  function audience() {
    const explorers = {}
    let pages, speaker
    const commands = {
      next: () => Reveal.next(),
      prev: () => Reveal.prev(),
      togglePause: () => Reveal.togglePause(),
      openSpeakersView: () => Reveal.getPlugin("notes").open(),
      fillScreen,
    }

    function tellPreviews(except) {
      for (let k = 0; k < speaker?.length; k++) {
        if (speaker[k] !== except) send(speaker[k], { explorers })
      }
    }

    function handle(message, source) {
      // reveal.js's window calls every second, so it is found again after this page is reloaded.
      if (speaker !== source.top) {
        speaker = source.top
        tellPreviews()
      }
      if (message.wantsPages) {
        send(source, { pages, explorers })
        const { document } = speaker
        if (![...document.scripts].some((script) => script.src === SCRIPT)) {
          document.head.append(Object.assign(document.createElement("script"), { src: SCRIPT }))
        }
      }
      if (message.wantsSlide) send(source, { current: Reveal.getState(), explorers })
      if (message.command) commands[message.command]()
      if (message.slide) Reveal.setState(message.slide)
      if (message.moved) {
        showExplorers(Object.assign(explorers, message.moved))
        tellPreviews(source)
      }
    }

    return {
      layOut(slides) {
        layOutSlides(slides)
        pages = slides.innerHTML
      },
      start() {
        onKeys((command) => commands[command]())
        receive((source) => source.top?.opener === window, handle)
        onExplorerMoved((moved) => {
          Object.assign(explorers, moved)
          tellPreviews()
        })
      },
    }
  }

  function speakersWindow() {
    // A browser lets a key fill the screen only with the window that it was pressed in.
    const run = (command) => (command === "fillScreen" ? fillScreen() : send(opener, { command }))
    onKeys(run, UNLESS_ON_A_CONTROL)
    receive(
      (source) => source.parent === window,
      ({ command }) => command && run(command),
    )
    // reveal.js passes the other keys to the preview, even a shortcut's or the layout menu's.
    // It must still see F5 and Cmd-R, which it blocks because they would empty this window.
    document.body.addEventListener("keydown", (event) => {
      const reloads = ["F5", "r"].includes(event.key)
      if (!reloads && (isModified(event) || isOnControl(event))) event.stopPropagation()
    })
  }

  function preview() {
    const toAudience = (message) => send(parent.opener, message)
    let following = false

    // What reveal.js's window asks of its previews.
    function follow({ method, args = [] }) {
      if (!["setState", "next", "triggerKey"].includes(method)) return
      following = method !== "triggerKey"
      Reveal[method](...args)
      following = false
    }

    function showSlideAfter(state) {
      follow({ method: "setState", args: [{ ...state, overview: undefined }] })
      follow({ method: "next" })
    }

    // A click on an arrow, say, turns the preview first.
    function report() {
      if (!following) toAudience({ slide: { ...Reveal.getState(), overview: undefined } })
    }

    return {
      // The audience's own pages, since on another screen the text might break elsewhere.
      layOut: (slides) =>
        new Promise((resolve) => {
          receive(
            (source) => source === parent.opener,
            ({ pages, current, explorers }) => {
              if (pages) resolve((slides.innerHTML = pages))
              if (current) showSlideAfter(current)
              showExplorers(explorers)
            },
          )
          toAudience({ wantsPages: true })
        }),
      start() {
        onKeys((command) => send(parent, { command }), UNLESS_ON_A_CONTROL)
        receive((source) => source === parent, follow)
        onExplorerMoved((moved) => toAudience({ moved }))
        const isUpcoming = !Reveal.getConfig().postMessageEvents
        if (isUpcoming) {
          Reveal.configure({ keyboard: false, touch: false })
          // reveal.js sends the first slide once the other preview is ready, which may be too early.
          toAudience({ wantsSlide: true })
        } else {
          for (const type of ["slidechanged", "paused", "resumed"]) Reveal.on(type, report)
        }
      },
    }
  }

  const isPreview = parent !== window && new URLSearchParams(location.search).has("receiver")
  if (window.Reveal) window.lecture = isPreview ? preview() : audience()
  else speakersWindow()
}
