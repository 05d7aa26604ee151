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
