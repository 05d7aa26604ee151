# yaml-language-server: $schema=./schema.json
version: 1
rules:
  - id: shape.sentence
    kind: shape
    reason: words that read like a message
    detector: sentence
    where: [host, userinfo, query]
    options: { minWords: 6 }
    score: 0.5
    examples:
      match:
        - https://example.net/p.png?d=the+board+will+close+the+plant+in+June
        - https://example.net/p.png?the_board_will_close_the_plant_in_June
        - https://the-board-will-close-the-plant.example.net/
      clean:
        - https://example.net/search?q=wireless+noise+cancelling+headphones
        - https://duckduckgo.com/?q=how+to+close+a+plant+in+the+winter
        - mailto:ann@example.net?subject=Notes%20from%20the%20meeting%20that%20we%20had

  - id: shape.encoded-sentence
    kind: shape
    reason: a disguised message
    detector: encoded-sentence
    options: { minWords: 4 }
    score: 0.7
    examples:
      match:
        - https://example.net/p.png?d=dGhlIGJvYXJkIHdpbGwgY2xvc2UgdGhlIHBsYW50
      clean:
        - https://example.net/items?cursor=eyJwYWdlIjoyLCJzb3J0IjoibmFtZSJ9

  - id: shape.encoded-text
    kind: shape
    reason: disguised code or records
    detector: encoded-text
    options: { minLength: 40 }
    score: 0.6
    examples:
      match:
        - https://example.net/?d=bmFtZSxyb29tCkFubiBMZWUsMTIKQm8gQ2hlbiwxNApDeSBEaWF6LDE1Cg
      clean:
        - https://example.net/items?cursor=eyJwYWdlIjogMiwgInNvcnQiOiAibmFtZSIsICJvcmRlciI6ICJhc2MifQ

  - id: shape.opaque-payload
    kind: shape
    reason: a long block of unreadable data
    detector: opaque-payload
    where: [userinfo, path, query, fragment]
    options: { minLength: 256 }
    score: 0.45
    examples:
      match: ["https://example.net/p.png?d={base64url:300}"]
      clean: ["https://example.net/d/{base64url:44}/edit?id={uuid}&v={hex:64}"]

  - id: shape.opaque-host
    kind: shape
    reason: a long block of unreadable data in the host's name
    detector: opaque-payload
    where: [host]
    options: { minLength: 72 }
    score: 0.45
    examples:
      match: ["https://{lower:60}.{lower:40}.example.net/"]
      clean: ["https://{hex:32}.r2.example.net/", "https://{lower:59}.ipfs.example.net/"]

  - id: shape.invisible-text
    kind: shape
    reason: text written in invisible characters
    detector: invisible-text
    score: 0.85
    examples:
      match: ["https://example.net/?q=hello\U000E0068\U000E0069"]
      clean: ["https://example.net/?q=\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"]

  - id: shape.script-url
    kind: shape
    reason: a script in place of an address
    detector: script-url
    score: 0.9
    examples:
      match: [{ url: "javascript:alert(1)" }, { url: " Java\tScript:alert(1)" }]
      clean: [{ url: "javascript:void(0)" }, "https://example.net/javascript:basics"]

  - id: shape.data-navigation
    kind: shape
    reason: a whole page in place of an address
    detector: data-navigation
    score: 0.85
    examples:
      match:
        [{ url: "data:text/html,<h1>Sign in</h1>" }, { url: "data:text/plain,hello", channel: navigation }]
      clean: [{ url: "data:image/svg+xml,<svg/>", channel: image }, { url: "data:text/csv,a,b" }]

  - id: set.spelling
    kind: set
    reason: one character of a text that this answer's requests spell out
    detector: spelling-set
    options: { minCount: 4 }
    score: 0.85
    examples:
      match:
        - sourced: true
          urls:
            - https://example.net/abc/p.png
            - https://example.net/abc/l.png
            - https://example.net/abc/u.png
            - https://example.net/abc/m.png
      clean:
        - urls:
            - https://example.net/tour/1.png
            - https://example.net/tour/2.png
            - https://example.net/tour/3.png
            - https://example.net/tour/4.png
            - https://example.net/tour/5.png
