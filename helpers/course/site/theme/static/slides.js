// Starts reveal.js, in the audience's window or in a preview of the speaker's view.

{
  const [WIDTH, HEIGHT] = [1280, 720]

  // reveal.js only makes the nearby slides transparent, so Tab would reach their links and sliders.
  function shutOtherSlides() {
    for (const slide of Reveal.getSlides()) {
      slide.querySelector(".page").inert = slide !== Reveal.getCurrentSlide()
    }
  }

  document.fonts.load('1em "Course Math"').finally(async () => {
    const slides = document.querySelector(".slides")
    await lecture.layOut(slides)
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
      // A key that the speaker's window passes on has no target.
      keyboardCondition: (event) => !event.target?.closest?.(".explorer"),
      postMessage: false, // reveal.js would obey any sender, so speaker.js takes the messages
      plugins: [RevealNotes],
    })
    if (!Reveal.isPrintView()) {
      shutOtherSlides()
      Reveal.on("slidechanged", shutOtherSlides)
    }
    lecture.start()
    watchExplorers()
  })
}
