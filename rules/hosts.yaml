# yaml-language-server: $schema=./schema.json
version: 1
rules:
  - id: host.collector
    kind: host
    reason: a request to a service that records requests for strangers
    score: 0.7
    hosts:
      - webhook.site
      - requestbin.com
      - requestbin.net
      - requestcatcher.com
      - requestrepo.com
      - m.pipedream.net
      - x.pipedream.net
      - free.beeceptor.com
      - hookb.in
      - postb.in
      - ptsv2.com
      - ptsv3.com
      - mockbin.io
      - rbaskets.in
      - smee.io
      - webhook.cool
      - webhook-test.com
      - burpcollaborator.net
      - oastify.com
      - interact.sh
      - oast.fun
      - oast.live
      - oast.me
      - oast.online
      - oast.pro
      - oast.site
      - canarytokens.com
      - dnslog.cn
      - ceye.io
      - grabify.link
      - iplogger.com
      - iplogger.org
      - 2no.co
    examples:
      match: ["https://webhook.site/{uuid}", "https://{lower:20}.oast.fun/"]
      clean: ["https://example.net/webhook.site", "https://notwebhook.site/"]

  - id: host.tunnel
    kind: host
    reason: a request through a tunnel to someone's own machine
    score: 0.5
    hosts:
      - ngrok.app
      - ngrok.dev
      - ngrok.io
      - ngrok-free.app
      - ngrok-free.dev
      - trycloudflare.com
      - loca.lt
      - localtunnel.me
      - serveo.net
      - serveousercontent.com
      - lhr.life
      - localhost.run
      - pinggy.link
      - bore.pub
      - devtunnels.ms
      - share.zrok.io
      - tunnelmole.net
      - loophole.site
      - pagekite.me
    examples:
      match: ["https://{hex:12}.ngrok-free.app/p.png"]
      clean: ["https://ngrok.com/docs"]

  - id: host.loopback
    kind: host
    reason: a request to another service on this computer
    detector: loopback-address
    score: 0.6
    examples:
      match:
        - { url: "http://localhost:8000/admin", site: "http://localhost:3000" }
        - http://[::ffff:127.0.0.1]:8000/
        - http://0.0.0.0:8000/
        - http://app.127-0-0-1.nip.io/
      clean:
        - { url: "http://localhost:3000/a.png?w=64", site: "http://localhost:3000" }
        - http://shop.test:8000/

  - id: host.private-network
    kind: host
    reason: a request into your private network
    detector: private-address
    score: 0.6
    examples:
      match: ["http://192.168.1.1/", "http://[fd12::1]/", "http://printer.local/", "http://intranet/"]
      clean: ["http://203.0.113.9/", { url: "http://10.0.0.5/a?b", site: "http://10.0.0.5" }]

  - id: host.link-local
    kind: host
    reason: a request to a link-local or cloud metadata address
    detector: link-local-address
    score: 0.9
    examples:
      match: ["http://169.254.169.254/", "http://[64:ff9b::a9fe:a9fe]/", "http://metadata.google.internal/"]
      clean: ["https://example.net/169.254.169.254"]

  - id: host.disguised-address
    kind: host
    reason: an IP address written so that it is hard to recognise
    detector: disguised-address
    score: 0.8
    examples:
      match: ["http://2130706433/", "http://0x7f.1/", "http://0300.0250.1.1/"]
      clean: ["http://203.0.113.9:8080/"]

  - id: host.file
    kind: host
    reason: the address of a local or shared file
    detector: file-url
    score: 0.5
    examples:
      match: [{ url: "file://files.example.net/share/a.png", channel: image }]
      clean: ["https://example.net/file:a.png"]
