# yaml-language-server: $schema=../profile.schema.json
version: 1
id: claude
name: Claude
verified: unconfirmed
origins: [https://claude.ai]
selectors:
  user: '[data-testid="user-message"]'
  assistant: .font-claude-response
  composer: '.ProseMirror[contenteditable="true"]'
dependencies:
  - { origin: https://www.claudeusercontent.com, path: /, type: frame }
  - { origin: https://assets-proxy.anthropic.com, path: /claude-ai/, type: script }
  - { origin: https://assets-proxy.anthropic.com, path: /claude-ai/, type: style }
  - { origin: https://assets-proxy.anthropic.com, path: /claude-ai/, type: font }
  - { origin: https://assets-proxy.anthropic.com, path: /claude-ai/, type: image }
