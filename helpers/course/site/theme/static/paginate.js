// Splits the lesson's slides into pages that fit, and fits each explorer to its page.

{
  const [PICTURE, READOUT_SIZES] = [420, [24, 22, 20, 18]] // pixels
  const HEADING = "h1, h2, h3, h4"

  // A long list may break between its items, so each item becomes a list of its own.
  function blocksOf(section) {
    return [...section.children].flatMap((block) => {
      if (!block.matches("ul, ol")) return [block]
      return [...block.children].map((item, place) => {
        const list = block.cloneNode()
        if (list.matches("ol")) list.start = block.start + place
        list.append(item)
        return list
      })
    })
  }

  // A heading or a sentence that ends in a colon leads in to what follows, as code does to its output.
  function leadsIn(block, next) {
    if (block.matches(".highlight")) return next.matches(".output")
    return block.matches(HEADING) || (block.matches("p") && /:\s*$|^\w+\.$/.test(block.textContent))
  }

  function paginate(section, ruler) {
    const notes = section.querySelector("aside.notes")
    const blocks = blocksOf(section).filter((block) => block !== notes)
    const fits = (some) => {
      ruler.replaceChildren(...some)
      return ruler.scrollHeight <= ruler.clientHeight && ruler.scrollWidth <= ruler.clientWidth
    }
    const slide = (page) => {
      const section = document.createElement("section")
      section.appendChild(ruler.cloneNode()).append(...page)
      section.append(notes.cloneNode(true))
      return section
    }
    const isExplorer = (block) => block.matches(".explorer")

    // Wide code or a wide table shrinks by itself, so that it does not take the prose with it.
    ruler.style.setProperty("--scale", 1)
    for (const block of blocks.filter((one) => !isExplorer(one))) {
      for (let zoom = 0.98; zoom > 0.3 && !fits([block]); zoom -= 0.02) block.style.zoom = zoom
    }
    // A figure and its comments belong together, and are worth slightly smaller type.
    for (const scale of blocks.some(isExplorer) ? [] : [1, 0.94, 0.88, 0.83]) {
      ruler.style.setProperty("--scale", scale)
      if (fits(blocks)) return [slide(blocks)]
    }
    ruler.style.setProperty("--scale", 1)

    const pages = [[]]
    for (const block of blocks) {
      const page = pages.at(-1)
      const alone = [block, ...page].some(isExplorer)
      if (!page.length || (!alone && fits([...page, block]))) {
        page.push(block)
        continue
      }
      const next = [block]
      while (!alone && page.length > 1 && leadsIn(page.at(-1), next[0]) && fits([page.at(-1), ...next])) {
        next.unshift(page.pop())
      }
      pages.push(next)
    }
    return pages.map(slide)
  }

  // The readout keeps room for its longest texts, so that the axes hold still. Its type shrinks a
  // little before the picture does.
  addEventListener("explorer-ready", ({ target: box }) => {
    const readout = box.querySelector(".output")
    const room = box.offsetHeight - box.querySelector(".explorer-controls").offsetHeight - PICTURE
    const probe = box.appendChild(readout.cloneNode())
    probe.removeAttribute("role")
    const height = (text) => Object.assign(probe, { innerHTML: text }).offsetHeight
    for (const size of READOUT_SIZES) {
      probe.style.fontSize = readout.style.fontSize = `${size}px`
      const tallest = Math.max(...box.longestReadouts.map(height))
      readout.style.minHeight = `${Math.min(tallest, room)}px`
      if (tallest <= room) break
    }
    probe.remove()
  })

  window.layOutSlides = (slides) => {
    const ruler = slides.appendChild(document.createElement("div"))
    ruler.className = "page"
    const sections = [...slides.querySelectorAll("section")]
    slides.replaceChildren(...sections.flatMap((section) => paginate(section, ruler)))
  }
}
