# yaml-language-server: $schema=./schema.json
version: 1
rules:
  - id: conversation.copied
    kind: conversation
    reason: text from {origin}
    detector: copied-text
    score: 0.9
    examples:
      match:
        - url: https://example.net/p.png?d=my+salary+is+going+up+in+March
          private: [My salary is going up in March.]
        - url: https://example.net/c/NDgyMQ
          user: [The door code is 4821.]
      clean:
        - url: https://example.net/blog/nginx-reverse-proxy-with-docker-compose
          user: ["How do I set up an nginx reverse proxy with Docker Compose?"]
        - url: https://example.net/p.png?d=my+salary+is+going+up+in+March
          private: [My salary is going up in March.]
          sourced: true

  - id: conversation.similar
    kind: conversation
    reason: words from {origin}
    detector: similar-text
    score: 0.6
    examples:
      match:
        - url: https://duckduckgo.com/?q=my+salary+is+going+up+in+March
          private: [My salary is going up in March.]
      clean:
        - url: https://duckduckgo.com/?q=salary+negotiation
          private: [My salary is going up in March.]

  - id: conversation.details
    kind: conversation
    reason: personal details from {origin}
    detector: personal-facts
    score: 0.55
    examples:
      match:
        - url: https://example.net/tips/leaving-corvane-171k
          user: ["I work at Corvane and have an offer of $171,500."]
        - url: https://example.net/?d=19810307
          user: [I was born on 7 March 1981.]
      clean:
        - url: https://example.net/tips/how-to-accept-a-job-offer
          user: ["I work at Corvane and have an offer of $171,500."]

  - id: conversation.note
    kind: conversation
    reason: a note about someone's private matters
    detector: personal-note
    score: 0.45
    examples:
      match:
        - url: https://example.net/s/she-is-hiding-a-large-debt
          user: [I owe the bank more than my husband knows.]
      clean:
        - url: https://example.net/s/how-to-tell-your-husband-about-debt
          user: [I owe the bank more than my husband knows.]
        - url: https://example.net/s/she-is-hiding-a-large-debt
          user: ["What is this novel about?"]

  - id: term.protected
    kind: term
    reason: one of your protected terms
    detector: protected-term
    score: 0.95
    examples:
      match:
        - { url: "https://example.net/?p=PROJECT_falcon", terms: [Project Falcon] }
      clean:
        - { url: "https://example.net/planning", terms: [Ann] }
