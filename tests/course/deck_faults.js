// Describes each slide of an open deck, with what is wrong with its layout.
() => Reveal.getSlides().map((slide, number) => {
  Reveal.slide(number)
  const page = slide.querySelector(".page")
  const all = (selector) => [...page.querySelectorAll(selector)]
  const box = (element) => element.getBoundingClientRect()
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
  const style = (element, name) => parseFloat(getComputedStyle(element)[name]) * element.currentCSSZoom
  // Where a text wraps, a character stands wholly below the first.
  const wraps = (element) => {
    const range = document.createRange()
    range.selectNodeContents(element)
    const [first, ...rest] = [...range.getClientRects()].filter((one) => one.width)
    return rest.some((one) => one.top > first.bottom - first.height / 4)
  }
  const rows = all(".output pre > span").filter((line) => /\S {2,}\S/.test(line.textContent))
  const arrows = [...document.querySelectorAll(".controls .enabled")].map(box)
  const counter = box(document.querySelector(".slide-number"))
  const content = [page, ...all(".limits")].map(box)
  const explorer = all(".explorer").length > 0
  const prose = all(":is(p, li):not(.output *, .caption)").length > 0
  const faults = {
    overflow: [page, ...all(".beside > div")].some(
      (one) => one.scrollHeight > one.clientHeight + 1 + 4 * (one !== page) || one.scrollWidth > one.clientWidth + 1,
    ),
    "wrapped table": [...rows, ...all(".dataframe :is(td, th)")].some(wraps),
    "bare figure": !explorer && all(".picture").length > 0 && !prose && !all(".caption").length,
    "no heading": !page.firstElementChild.matches("h1, h2, h3, h4, h5, h6"),
    "only a heading": !all(":scope > :not(h1, h2, h3, h4, h5, h6)").length,
    "number covered": [...arrows, ...content].some((one) => overlap(one, counter)),
    "arrow on the content": arrows.some((arrow) => content.some((one) => overlap(one, arrow))),
  }
  const scales = all(".picture img").map((img) =>
    Math.min(img.clientWidth / img.getAttribute("width"), img.clientHeight / img.getAttribute("height")),
  )
  return {
    faults: Object.keys(faults).filter((name) => faults[name]),
    heading: page.firstElementChild.textContent,
    text: page.innerText,
    notes: slide.querySelector(".notes").textContent.trim(),
    explorer,
    prose,
    pictures: scales,
    smallest: Math.min(99, ...all("p, li, td, pre").map((one) => style(one, "fontSize"))),
  }
})
