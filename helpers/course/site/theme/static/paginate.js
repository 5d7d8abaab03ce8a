// Lays a lesson's blocks out on slides, and fits each explorer to its slide.
// Every possible slide and every break has a cost, and the deck is the sequence that costs least.

{
  // All in pixels. slides.css has the same page and gaps.
  const [WIDTH, HEIGHT, GUTTER, GAP] = [1192, 660, 32, 14]
  const TEXT_WIDTHS = [400, 520, 660] // of the text beside a figure or a table
  const TYPE_COSTS = new Map([[29, 0], [27, 2.5], [25, 7], [24, 10]])
  const [PICTURE, READOUT_SIZES] = [420, [24, 22, 20, 18]]
  const LONGEST_UNWRAPPED = 105 // characters of a printed sentence
  const MOST_BLOCKS = 14 // on a slide
  const KINDS = {
    heading: "h1, h2, h3, h4, h5, h6",
    explorer: ".explorer",
    picture: ".picture",
    code: ".highlight, pre",
    output: ".output, table",
    formula: ".math",
    prose: "*",
  }

  const make = (tag, className, ...children) => {
    const element = Object.assign(document.createElement(tag), { className })
    element.append(...children)
    return element
  }
  const sum = (numbers) => numbers.reduce((total, one) => total + one, 0)
  const cheapest = (options) => options.reduce((best, one) => (one.cost < best.cost ? one : best))
  const isResult = (block) => block?.kind === "picture" || block?.kind === "output"
  const words = (block) => block.element.textContent.trim()

  // A long list may break between its items, so each item becomes a list of its own.
  function itemsOf(element) {
    if (!element.matches("ul, ol")) return [element]
    return [...element.children].map((item, place) => {
      const list = element.cloneNode()
      if (list.matches("ol")) list.start = element.start + place
      list.append(item)
      return list
    })
  }

  // Runs of spaces line up a printed table's columns. Only a line longer than those may wrap.
  function letSentencesWrap(printed) {
    const lines = printed.textContent.split("\n")
    const rows = lines.filter((line) => /\S {2,}\S/.test(line))
    const longest = Math.max(LONGEST_UNWRAPPED, ...rows.map((row) => row.length))
    printed.replaceChildren(
      ...lines.map((line) => make("span", line.length > longest ? "sentence" : "row", `${line}\n`)),
    )
  }

  // Each block knows its heading, its notes, and whether the lesson starts a slide with it.
  function blocksOf(sections) {
    const [blocks, notes] = [[], { first: [], explorers: [] }]
    // The page's title stands in if the lesson leaves its own out of the deck.
    const sectionOf = (element) => ({ element, title: element.textContent, notes: [], onExplorers: [] })
    let section = sectionOf(make("h1", "", document.title))
    let parent = section // the last section that is not a subsection
    let [heading, forced] = [section.element, false]
    for (const slide of sections) {
      let opens = true
      for (const element of [...slide.children].flatMap(itemsOf)) {
        if (element.matches("aside[data-on]")) {
          const places = {
            ...notes,
            slide: blocks.at(-1)?.notes ?? notes.first,
            section: section.notes,
            "section-explorers": section.onExplorers,
          }
          places[element.dataset.on].push(element)
        } else if (element.matches("hr")) {
          forced = true
          // What follows a problem's answer is no longer part of the problem.
          if (element.matches(".answered")) heading = (section = parent).element
        } else {
          const kind = Object.keys(KINDS).find((name) => element.matches(KINDS[name]))
          if (element.matches(".unfolded")) {
            element.textContent = `${section.title} · ${element.textContent}`
            heading = element
          } else if (kind === "heading") {
            section = sectionOf(element)
            heading = element
            if (element.matches("h1, h2")) parent = section
          } else if (opens) {
            heading = section.element
          }
          element.querySelectorAll(":scope.output > pre").forEach(letSentencesWrap)
          blocks.push({ element, kind, section, heading, opens, forced, notes: [], sizes: {} })
          opens = forced = false
        }
      }
    }
    return [withoutEmptyHeadings(blocks), notes]
  }

  // A heading goes if all that stood under it was left out. An explorer shows its own.
  function withoutEmptyHeadings(blocks) {
    return blocks.reduceRight((kept, block) => {
      const next = kept[0]
      const ends = !next || (next.kind === "heading" && next.element.tagName <= block.element.tagName)
      const empty = block.kind === "heading" && (ends || next.kind === "explorer")
      if (!empty || block === blocks[0]) return [block, ...kept]
      if (next) Object.assign(next, { opens: next.opens || block.opens, forced: next.forced || block.forced })
      return kept
    }, [])
  }

  // Records each block's height at each size of type, and the zoom that makes it narrow enough.
  // All are measured at once, since each reading after a change costs a new layout.
  function measure(blocks, widthOf, container) {
    const ruler = container.appendChild(make("div", "page ruler", ...blocks.map((one) => one.element)))
    const scale = ruler.getBoundingClientRect().width / WIDTH
    const boxes = (style) => {
      blocks.forEach((block, k) => Object.assign(block.element.style, style(block, k)))
      return blocks.map((block) => block.element.getBoundingClientRect())
    }
    for (const size of TYPE_COSTS.keys()) {
      ruler.style.fontSize = `${size}px`
      const needs = boxes((block) => ({ zoom: "", width: block.kind === "prose" ? "" : "min-content" }))
      const zooms = blocks.map((block, k) =>
        block.kind === "prose" ? 1 : Math.min(1, (0.99 * widthOf(block) * scale) / needs[k].width),
      )
      const fitted = boxes((block, k) => ({ zoom: zooms[k], width: `${widthOf(block) / zooms[k]}px` }))
      blocks.forEach((block, k) => {
        block.sizes[size] ??= {}
        // From the box's proportions, since WebKit gives its size without the zoom.
        const height = (widthOf(block) * fitted[k].height) / (fitted[k].width || 1)
        block.sizes[size][widthOf(block)] = { zoom: zooms[k], height }
      })
    }
    ruler.remove()
    blocks.forEach((block) => Object.assign(block.element.style, { zoom: "", width: "" }))
  }

  const widthBeside = (textWidth) => WIDTH - GUTTER - textWidth
  const isText = (block) => block.kind === "prose" || block.kind === "formula"

  // The results, and the text that runs up to one or on from one.
  function couldStandBeside(blocks) {
    const found = new Set()
    for (const order of [blocks, blocks.toReversed()]) {
      let near = false
      for (const block of order) {
        near = isResult(block) || (near && isText(block))
        if (near && block.kind !== "picture") found.add(block)
      }
    }
    return [...found]
  }

  // One column of blocks. If it is too tall, its pictures shrink, or else its code and output.
  function column(blocks, size, width, room) {
    const parts = blocks.map((block) => {
      if (block.kind !== "picture") return { block, ...block.sizes[size][width] }
      const image = block.element.querySelector("img")
      const [across, down] = ["width", "height"].map((side) => image.getAttribute(side))
      const zoom = Math.min(width / across, 1.6)
      return { block, zoom, height: zoom * down }
    })
    const pictures = parts.filter(({ block }) => block.kind === "picture")
    const shrinking = pictures.length ? pictures : parts.filter(({ block }) => /code|output/.test(block.kind))
    const heightOf = (some) => sum(some.map((part) => part.height))
    const height = heightOf(parts) + GAP * (parts.length - 1)
    const factor = height <= room ? 1 : 0.98 - (height - room) / heightOf(shrinking)
    if (factor < 0.3) return { parts, height, cost: blocks.length > 1 ? Infinity : 1000 }
    for (const part of shrinking) Object.assign(part, { zoom: part.zoom * factor, height: part.height * factor })
    // A figure's labels are readable at 1.3 times its own size, and code at 24 pixels of prose.
    const costs = parts.map(({ block, zoom }) =>
      block.kind === "picture"
        ? 110 * Math.max(0, 1.35 - zoom) ** 2
        : 4 * (1 - zoom) + 1.2 * Math.max(0, 24 - size * zoom) ** 2 + 3 * Math.max(0, 24 - size * zoom),
    )
    return { parts, height: Math.min(height, room), cost: sum(costs) }
  }

  // The best way to put these blocks on one slide: stacked, or with the text beside one result.
  function arrange(blocks, continued) {
    if (blocks[0].kind === "explorer") return { blocks, cost: 0 }
    const count = blocks.findIndex((block) => block.kind !== "heading")
    const headings = count ? blocks.slice(0, count < 0 ? undefined : count) : [continued.get(blocks[0].heading)]
    const body = blocks.filter((block) => !headings.includes(block))
    const results = body.filter(isResult)
    const text = body.filter((block) => !isResult(block))
    const beside = results.length === 1 && text.length && text.every(isText)
    const options = [...TYPE_COSTS].flatMap(([size, typeCost]) => {
      const top = column(headings, size, WIDTH, HEIGHT)
      const room = HEIGHT - top.height - GAP
      const option = (columns, cost, textWidth) => {
        const empty = 1 - Math.max(...columns.map((one) => one.height)) / room
        cost += typeCost + 6 * empty ** 2 + sum(columns.map((one) => one.cost))
        return { blocks, size, top, columns, textWidth, cost }
      }
      const pair = (width) => [column(text, size, width, room), column(results, size, widthBeside(width), room)]
      return [
        option([column(body, size, WIDTH, room)], 0),
        ...(beside ? TEXT_WIDTHS : []).map((width) => option(pair(width), 2, width)),
      ]
    })
    const best = cheapest(options)
    if (!body.some((block) => block.kind === "prose")) best.cost += results.length ? 45 : 20
    return best
  }

  // The class must have its say before the next slide gives the answer.
  const asks = (block) => block.kind === "prose" && /\bPredict\.|\?$/.test(words(block))

  // Code that shows no result leaves the question open.
  function markOpenQuestions(blocks) {
    blocks.forEach((block, k) => {
      block.awaitsAnswer = asks(block) || (block.kind === "code" && blocks[k - 1]?.awaitsAnswer)
    })
  }

  function mustBreak(before, after) {
    if (before.kind === "heading") return after.kind === "explorer"
    if (after.forced || before.kind === "explorer" || after.kind === "explorer") return true
    return after.opens && (after.kind === "heading" || before.awaitsAnswer)
  }

  // Prose that opens a slide and leads straight to more code is not about the last printed output.
  const commentsOn = (result, block, next) =>
    isResult(result) &&
    block.kind === "prose" &&
    (result.kind === "picture" || !block.opens || !next || next.opens || isText(next))

  // What it costs to end a slide between two blocks.
  function breakCost(before, after, next) {
    if (mustBreak(before, after)) return 0
    if (before.kind === "heading") return 5000
    if (after.kind === "heading") return 0
    if (before.kind === "code" && isResult(after)) return 60
    if (commentsOn(before, after, next)) return before.kind === "picture" ? 75 : after.opens ? 14 : 28
    if (isResult(before)) return after.opens ? 0 : 5
    if (before.kind === "prose" && /:$|^\w+\.$/.test(words(before))) return 45
    if (after.kind === "formula" || (after.kind === "prose" && /^[a-z]/.test(words(after)))) return 35
    if (before.kind === "prose" && after.kind !== "prose") return after.opens ? 10 : 30
    if (before.kind === "formula" && !after.opens) return 14
    return after.opens ? 0 : 4
  }

  // What it costs to run two of the lesson's slides together.
  function joinCost(earlier, before, after) {
    if (!after.opens) return 0
    if (isResult(before) && earlier && asks(earlier)) return 25
    return isResult(before) || isResult(after) ? 2 : 9
  }

  // plans[end] is the cheapest deck of the blocks before `end`, as its last slide and the rest.
  function plan(blocks, continued) {
    const plans = [{ cost: 0 }]
    for (let end = 1; end <= blocks.length; end++) {
      const options = []
      for (let start = end - 1, joins = 0; start >= Math.max(0, end - MOST_BLOCKS); start--) {
        const [before, first, own] = [blocks[start - 1], blocks[start], blocks.slice(start, end)]
        const add = (shown, cost) => {
          const slide = arrange(shown, continued)
          options.push({ slide, rest: plans[start], cost: plans[start].cost + 8 + joins + cost + slide.cost })
        }
        add(own, before ? breakCost(before, first, blocks[start + 1]) : 0)
        if (!before || mustBreak(before, first)) break
        // A result is shown again with its comment, if one slide cannot hold all that goes with it.
        if (commentsOn(before, first, blocks[start + 1])) add([before, ...own], 5)
        joins += joinCost(blocks[start - 2], before, first)
      }
      plans.push(cheapest(options))
    }
    const slides = []
    for (let last = plans.at(-1); last.slide; last = last.rest) slides.unshift(last.slide)
    return slides
  }

  function draw({ blocks, size, top, columns, textWidth }, continued) {
    if (blocks[0].kind === "explorer") {
      return make("div", "page", continued.get(blocks[0].heading).element.cloneNode(true), blocks[0].element)
    }
    const copies = ({ parts }) =>
      parts.map(({ block, zoom, height }) => {
        const copy = block.element.cloneNode(true)
        if (block.kind === "picture") copy.style.height = `${height}px`
        else copy.style.zoom = zoom
        return copy
      })
    const [left, right] = columns.map(copies)
    const body = right ? [make("div", "beside", make("div", "", ...left), make("div", "", ...right))] : left
    const page = make("div", "page", ...copies(top), ...body)
    page.style.fontSize = `${size}px`
    if (right) body[0].style.gridTemplateColumns = `${textWidth}px ${widthBeside(textWidth)}px`
    // With no sentence of the lesson's to go with it, a figure has its alternative text.
    const picture = page.querySelector(".picture img")
    if (picture && !blocks.some((block) => block.kind === "prose")) page.append(make("p", "caption", picture.alt))
    return page
  }

  // WebKit rounds letters and lines to whole pixels, so a zoom may save less room than was planned.
  function tighten(page, container) {
    const shrunk = [...page.querySelectorAll("[style*=zoom]")].filter((one) => one.style.zoom < 1)
    const columns = [page, ...page.querySelectorAll(".beside > div")]
    const overflows = () =>
      page.scrollHeight > HEIGHT + 1 || columns.some((one) => one.scrollWidth > one.clientWidth + 1)
    container.append(page)
    for (let tries = 0; shrunk.length && tries < 8 && overflows(); tries++) {
      shrunk.forEach((one) => (one.style.zoom *= 0.98))
    }
    return container.removeChild(page)
  }

  // The explorer fills its slide, so the speaker gets a copy of the "Notice." that follows it.
  function noticeAfter(slides, place) {
    const next = slides[place + 1]?.blocks ?? []
    const follows = slides[place].blocks[0].kind === "explorer" && next.length && /^Notice\./.test(words(next[0]))
    return follows ? [make("aside", "", ...next.filter(isText).map((block) => block.element.cloneNode(true)))] : []
  }

  // An explorer's notes also go on the slide before it, where the class predicts.
  function notesOf(slides, place, notes) {
    const { blocks } = slides[place]
    const explorer = [blocks[0], slides[place + 1]?.blocks[0]].find((one) => one?.kind === "explorer")
    const all = [
      ...(place ? [] : notes.first),
      ...(explorer ? [...notes.explorers, ...explorer.section.onExplorers] : []),
      ...noticeAfter(slides, place),
      ...blocks.flatMap((block) => block.notes),
      ...blocks.flatMap(({ section }) => [...section.notes, ...(section.explored ? [] : section.onExplorers)]),
    ]
    return make("aside", "notes", ...[...new Set(all)].flatMap((one) => [...one.cloneNode(true).childNodes]))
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

  window.layOutSlides = (container) => {
    const [blocks, notes] = blocksOf([...container.querySelectorAll("section")])
    markOpenQuestions(blocks)
    const continued = new Map()
    for (const { heading, kind, section } of blocks) {
      section.explored ||= kind === "explorer"
      if (continued.has(heading)) continue
      const element = make("h2", "continued", ...heading.cloneNode(true).childNodes)
      continued.set(heading, { element, kind: "heading", sizes: {} })
    }
    container.replaceChildren()
    const typeset = [...blocks, ...continued.values()].filter((one) => !/picture|explorer/.test(one.kind))
    measure(typeset, () => WIDTH, container)
    for (const width of TEXT_WIDTHS) {
      measure(couldStandBeside(blocks), (block) => (isText(block) ? width : widthBeside(width)), container)
    }
    const slides = plan(blocks, continued)
    const pages = slides.map((slide) => tighten(draw(slide, continued), container))
    container.append(...pages.map((page, place) => make("section", "", page, notesOf(slides, place, notes))))
  }
}
