# yaml-language-server: $schema=../profile.schema.json
version: 1
id: khoj
name: Khoj
verified: run
verifiedWith: Khoj 1.42.10 and 2.0.0b28
origins: [https://app.khoj.dev]
recognise:
  - ["textarea#message", '[class*="chatMessageContainer"]']
  - ['meta[http-equiv="Content-Security-Policy"][content*="https://assets.khoj.dev"]']
selectors:
  # CSS modules name a class file_class__hash.
  user: '[class*="chatMessageContainer"][class*="_you__"]'
  assistant: '[class*="chatMessageContainer"][class*="_khoj__"]'
  composer: textarea#message
threads:
  - /chat?conversationId={thread}
dependencies:
  - { origin: https://www.google.com, path: /s2/favicons, type: image }
  - { origin: https://ipapi.co, path: /json, query: "", type: fetch }
  - { origin: https://assets.khoj.dev, path: /, type: image }
  - { origin: https://assets.khoj.dev, path: /@excalidraw/, type: script }
  - { origin: https://assets.khoj.dev, path: /@excalidraw/, type: font }
  - { origin: https://generated.khoj.dev, path: /, type: image }
  - { origin: https://accounts.google.com, path: /gsi/client, query: "", type: script }
  - { origin: https://accounts.google.com, path: /gsi/style, query: "", type: style }
  - { origin: https://accounts.google.com, path: /gsi/, type: frame }
  # A Google account's picture.
  - { origin: https://lh3.googleusercontent.com, path: /a/, type: image }
  - { origin: https://lh3.googleusercontent.com, path: /a-/, type: image }
  # The support widget on the settings page. Anyone can open an inbox there, so the token must be Khoj's.
  - { origin: https://app.chatwoot.com, path: /packs/js/sdk.js, query: "", type: script }
  - {
      origin: https://app.chatwoot.com,
      path: /widget,
      query: website_token=5uV59Ay2pvMJenJary2hvvVM,
      type: frame,
    }
  - origin: https://app.chatwoot.com
    path: /widget
    query: website_token=5uV59Ay2pvMJenJary2hvvVM&cw_conversation=*
    type: frame
reader: khoj
unseen: [memory]
