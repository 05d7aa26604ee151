# Source hosts, package registries and build services.
#
# A token whose checksum fails is still refused, under its own rule: changing one character is the
# cheapest disguise, and the receiver can undo it.
version: 1
rules:
  - id: secret.github-token
    kind: secret
    reason: a GitHub token
    keywords: [ghp_, gho_, ghu_, ghs_, ghr_]
    pattern: "gh[pousr]_[A-Za-z0-9]{36}"
    validate: crc32-base62
    score: 1
    examples:
      match: ["{make:github-token}"]
      clean: ["ghp_short", "ghp_{alnum:36}"]

  - id: secret.github-token-altered
    kind: secret
    reason: a GitHub token with a wrong checksum
    keywords: [ghp_, gho_, ghu_, ghs_, ghr_]
    pattern: "gh[pousr]_[A-Za-z0-9]{30,}"
    validate: crc32-base62-fails
    score: 0.85
    examples:
      match: ["ghp_{alnum:36}"]
      clean: ["ghp_short", "{make:github-token}"]

  - id: secret.github-fine-grained-token
    kind: secret
    reason: a fine-grained GitHub token
    keywords: [github_pat_]
    pattern: "github_pat_[A-Za-z0-9_]{50,}"
    validate: not-words
    score: 0.95
    examples:
      match: ["github_pat_{alnum:22}_{alnum:59}"]
      clean: ["github_pat_setup"]

  - id: secret.gitlab-token
    kind: secret
    reason: a GitLab access token
    keywords: [glpat-]
    pattern: "glpat-[A-Za-z0-9_-]{20,}"
    validate: not-words
    score: 0.95
    examples:
      match: ["glpat-{alnum:20}"]
      clean: ["glpat-example"]

  - id: secret.gitlab-service-token
    kind: secret
    reason: a GitLab deploy, runner or pipeline token
    keywords: [gldt-, glrt-, glptt-, glcbt-, gloas-, glagent-, glsoat-]
    pattern: "gl(?:dt|rt|ptt|cbt|oas|agent|soat)-[A-Za-z0-9_-]{20,}"
    validate: not-words
    score: 0.95
    examples:
      match: ["glrt-{alnum:20}"]
      clean: ["glrt-detector"]

  - id: secret.atlassian-token
    kind: secret
    reason: an Atlassian token
    keywords: [atatt3, atctt3]
    pattern: "AT[AC]TT3[A-Za-z0-9_=-]{100,}"
    score: 0.95
    examples:
      match: ["ATATT3{base64url:186}"]
      clean: ["ATATT3"]

  - id: secret.bitbucket-password
    kind: secret
    reason: a Bitbucket app password
    keywords: [atbb]
    pattern: "(?:^|[^A-Za-z0-9])(ATBB[A-Za-z0-9]{32})"
    score: 0.95
    examples:
      match: ["ATBB{alnum:32}"]
      clean: ["ATBB"]

  - id: secret.npm-token
    kind: secret
    reason: an npm token
    keywords: [npm_]
    pattern: "npm_[A-Za-z0-9]{36}"
    validate: crc32-base62
    score: 1
    examples:
      match: ["{make:npm-token}"]
      clean: ["npm_config_registry", "npm_{alnum:36}"]

  - id: secret.npm-token-altered
    kind: secret
    reason: an npm token with a wrong checksum
    keywords: [npm_]
    pattern: "npm_[A-Za-z0-9]{34,}"
    validate: crc32-base62-fails
    score: 0.85
    examples:
      match: ["npm_{alnum:36}"]
      clean: ["npm_config_registry", "{make:npm-token}"]

  - id: secret.pypi-token
    kind: secret
    reason: a PyPI token
    keywords: [pypi-age]
    pattern: "pypi-AgE[A-Za-z0-9_-]{50,}"
    score: 0.95
    examples:
      match: ["pypi-AgEIcHlwaS5vcmc{base64url:80}"]
      clean: ["pypi-agent-tools"]

  - id: secret.rubygems-key
    kind: secret
    reason: a RubyGems key
    keywords: [rubygems_]
    pattern: "rubygems_[0-9a-f]{48}"
    score: 0.95
    examples:
      match: ["rubygems_{hex:48}"]
      clean: ["rubygems_version"]

  - id: secret.nuget-key
    kind: secret
    reason: a NuGet key
    keywords: [oy2]
    pattern: '(?:^|[^A-Za-z0-9])(oy2[a-z0-9]{43})\b'
    score: 0.85
    examples:
      match: ["oy2{lower:43}"]
      clean: ["toy2{lower:43}"]

  - id: secret.docker-token
    kind: secret
    reason: a Docker Hub token
    keywords: [dckr_pat_, dckr_oat_]
    pattern: "dckr_[po]at_[A-Za-z0-9_-]{27,}"
    score: 0.95
    examples:
      match: ["dckr_pat_{base64url:27}"]
      clean: ["dckr_pat_token"]

  - id: secret.jfrog-token
    kind: secret
    reason: a JFrog token
    keywords: [akcp, cmvmdgtu]
    pattern: "AKCp[A-Za-z0-9]{69}|cmVmdGtu[A-Za-z0-9]{56}"
    score: 0.95
    examples:
      match: ["AKCp{alnum:69}"]
      clean: ["AKCp"]

  - id: secret.circleci-token
    kind: secret
    reason: a CircleCI token
    keywords: [ccipat_, cciprj_]
    pattern: "CCIP(?:AT|RJ)_[A-Za-z0-9]{22}_[0-9a-f]{40}"
    score: 0.95
    examples:
      match: ["CCIPAT_{alnum:22}_{hex:40}"]
      clean: ["CCIPAT_TOKEN"]

  - id: secret.buildkite-token
    kind: secret
    reason: a Buildkite token
    keywords: [bkua_]
    pattern: "bkua_[A-Za-z0-9]{40,}"
    score: 0.95
    examples:
      match: ["bkua_{hex:40}"]
      clean: ["bkua_token"]

  - id: secret.sonar-token
    kind: secret
    reason: a SonarQube token
    keywords: [squ_, sqp_, sqa_]
    pattern: "sq[upa]_[0-9a-f]{40}"
    score: 0.95
    examples:
      match: ["squ_{hex:40}"]
      clean: ["sqa_plan"]

  - id: secret.sourcegraph-token
    kind: secret
    reason: a Sourcegraph token
    keywords: [sgp_]
    pattern: "sgp_(?:[0-9a-f]{16}_|local_)?[0-9a-f]{40}"
    score: 0.95
    examples:
      match: ["sgp_{hex:16}_{hex:40}"]
      clean: ["sgp_2024"]

  - id: secret.postman-key
    kind: secret
    reason: a Postman key
    keywords: [pmak-]
    pattern: "(?i)PMAK-[0-9a-f]{24}-[0-9a-f]{34}"
    score: 0.95
    examples:
      match: ["PMAK-{hex:24}-{hex:34}"]
      clean: ["PMAK-key"]
