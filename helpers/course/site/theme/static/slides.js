// Starts reveal.js, and handles the keys.

{
  const [WIDTH, HEIGHT] = [1280, 720]

  // A clicker sends these two keys, and a slider or a menu that has the focus would take them.
  addEventListener(
    "keydown",
    (event) => {
      const turn = { PageDown: Reveal.next, PageUp: Reveal.prev }[event.key]
      if (!turn || event.ctrlKey || event.altKey || event.metaKey) return
      event.preventDefault()
      event.stopPropagation()
      turn()
    },
    { capture: true },
  )

  document.fonts.load('1em "Course Math"').finally(async () => {
    const slides = document.querySelector(".slides")
    layOutSlides(slides)
    slides.querySelectorAll(".explorer").forEach((box) => (box.dataset.preventSwipe = ""))
    Reveal.on("slidechanged", () => document.activeElement.blur())
    await Reveal.initialize({
      width: WIDTH,
      height: HEIGHT,
      margin: 0,
      center: false,
      hash: true,
      transition: "none",
      slideNumber: "c/t",
      maxScale: 4,
      scrollActivationWidth: null,
      pdfMaxPagesPerSlide: 1,
      keyboardCondition: (event) => !event.target.closest?.(".explorer"),
      plugins: [RevealNotes],
    })
    watchExplorers()
  })
}
