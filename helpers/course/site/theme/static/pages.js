// Marks what is too wide for the page, so that it says so and can be scrolled by keyboard.

addEventListener("DOMContentLoaded", () => {
  const boxes = document.querySelectorAll(
    ".highlight pre, .output, .table-wrapper, .math-wrapper, p:has(math)",
  )

  function mark() {
    const wide = [...boxes].map((box) => box.scrollWidth > box.clientWidth + 1)
    boxes.forEach((box, k) => {
      box.classList.toggle("scrolls", wide[k])
      if (wide[k]) box.tabIndex = 0
      else box.removeAttribute("tabindex")
    })
  }

  mark()
  document.fonts.addEventListener("loadingdone", mark)
  for (const type of ["load", "resize", "toggle", "explorer-moved"]) {
    addEventListener(type, mark, { capture: true })
  }
})
