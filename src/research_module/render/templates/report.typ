#let report = json(bytes(sys.inputs.report))
#let words = report.words
#let (ink, muted, rule, accent, sunken) = ("#1c2127", "#5c6570", "#d9d6cf", "#1f4e79", "#f5f3ef").map(rgb)
#let colours = (green: rgb("#1a7546"), yellow: rgb("#b07a0a"), blue: rgb("#2563c9"))
#let region = (ja: "JP", ko: "KR").at(report.language, default: "SC")

#set document(title: report.question)
#set text(font: ("Libertinus Serif", "Noto Serif CJK " + region), size: 11pt, fill: ink, lang: report.language)
#set par(leading: 0.62em, spacing: 1.15em)
#set list(indent: 0.3em, spacing: 0.75em, marker: text(muted)[•])
#set page(paper: "a4", margin: (x: 2.5cm, y: 2.4cm), footer: context text(8.5pt, muted)[
  #report.byline #h(1fr) #counter(page).display("1 / 1", both: true)
])
#show heading: set text(accent)
#show heading: set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 1): set text(13.5pt)
#show heading.where(level: 2): set text(11.5pt, ink)

// A long address or name must be able to break, or it runs off the page.
#show regex("[!-~]{45,}"): word => word.text.clusters().map(box).join(h(0pt))

#let mark(tier) = if tier != none {
  let colour = colours.at(tier)
  box(inset: (x: 1pt), if tier == "blue" {
    polygon(fill: colour, (3pt, 0pt), (6pt, 3pt), (3pt, 6pt), (0pt, 3pt))
  } else {
    circle(radius: 2.3pt, stroke: 1pt + colour, fill: if tier == "green" { colour })
  })
}

#let proof(line) = if line.citations != () {
  set text(8.5pt, colours.at(line.tier))
  if line.tier == "blue" [#mark("blue")~#words.rests_on~]
  for cited in line.citations { link(label("source-" + str(cited.number)), "[" + str(cited.number) + "]") }
  if line.tier != "blue" and line.mark != none [~#mark(line.mark)]
}

#let sentence(line) = {
  line.text
  if line.aside != "" { text(muted, style: "italic", " — " + line.aside) }
  if line.citations != () [~#proof(line)]
}

#let show-table(rows) = {
  set text(9.5pt)
  table(
    columns: rows.header.len() + 1,
    inset: (left: 0pt, right: 12pt, y: 5.5pt),
    stroke: (_, y) => (bottom: if y == 0 { 0.8pt + ink } else { 0.4pt + rule }, top: if y == 1 { 0.8pt + ink }),
    table.header(..(..rows.header, words.sources).map(strong)),
    ..rows.lines.map(line => (..line.cells, proof(line))).flatten(),
  )
}

#let show-block(item) = {
  if item.label != "" { block(sticky: true, above: 1.2em, below: 0.7em, text(10pt, muted, strong(item.label))) }
  if item.kind == "paragraph" {
    par(item.lines.map(sentence).join(" "))
  } else if item.kind == "list" {
    list(..item.lines.map(sentence))
  } else if item.kind == "table" {
    show-table(item)
  } else {
    for line in item.lines {
      block(width: 100%, fill: sunken, inset: 8pt, radius: 3pt, grid(
        columns: (1fr, auto), align: bottom, gutter: 6pt, raw(line.text, block: true), proof(line),
      ))
    }
  }
}

#let show-reference(source) = block(breakable: false, spacing: 0.8em, grid(
  columns: (2.1em, 1fr),
  text(9.5pt, muted, if source.number == none [–] else [\[#source.number\]#label("source-" + str(source.number))]),
  {
    set par(leading: 0.45em)
    text(10pt, if source.url == "" { source.name } else { link(source.url, text(accent, source.name)) })
    linebreak()
    text(8.5pt, muted, source.details)
  },
))

#let show-part(part) = {
  heading(level: part.level, [#part.heading #mark(part.mark)])
  part.blocks.map(show-block).join()
  part.references.map(show-reference).join()
}

#let show-chart = block(breakable: false, above: 1.6em, width: 100%, stroke: 0.4pt + rule, radius: 3pt, inset: 11pt, {
  set text(9pt)
  strong(words.chart)
  grid(
    columns: (1fr, 1fr, auto), align: horizon, column-gutter: 10pt, row-gutter: 7pt,
    ..report.chart.map(bar => (
      bar.label,
      stack(dir: ltr, ..bar.segments.map(part => rect(width: part.width * 1%, height: 8pt, fill: colours.at(part.tier), stroke: 0.6pt + white))),
      text(muted, bar.segments.map(part => [#mark(part.tier) #part.count]).join(h(5pt))),
    )).flatten(),
  )
})

#text(8.5pt, accent, tracking: 0.06em, strong(upper(report.byline)))
#block(above: 1em, below: 1.5em, par(leading: 10pt, text(21pt, strong(report.question))))

#block(width: 100%, fill: sunken, inset: 13pt, stroke: (top: 1.5pt + accent), {
  if report.answer != none { show-part(report.answer) }
  block(text(9.5pt)[#strong(report.confidence) #h(0.5em) #text(muted, report.confidence_reason)])
})
#text(8.5pt, muted, (..colours.keys().map(tier => [#mark(tier)~#words.at(tier)]), words.mark_scope).join(" · "))
#if report.boxes { block(text(8.5pt, muted, style: "italic", words.font_missing)) }

// Only a report in chapters is long enough to need a table of contents.
#if report.parts.any(part => part.level == 2) {
  set text(10pt)
  block(above: 2em, outline(title: none, indent: 1.2em))
}

#report.parts.map(show-part).join()
#for (index, part) in report.sources.enumerate() {
  show-part(part)
  if index == 0 and report.chart != () { show-chart }
}
