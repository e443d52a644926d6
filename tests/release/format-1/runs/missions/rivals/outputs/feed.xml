<?xml version='1.0' encoding='utf-8'?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:research:mission:rivals</id>
  <title>rivals</title>
  <updated>2026-12-25T10:26:45+00:00</updated>
  <author>
    <name>research</name>
  </author>
  <entry>
    <id>urn:research:signal:sig-9191de9b52</id>
    <title>Acme: Pro: Price changed from “$49 / month” to “$59 / month”</title>
    <updated>2026-12-25T00:00:00+00:00</updated>
    <content>Was: Pro | $49 / month | 100 GB

Now: Pro | $59 / month | 100 GB

🔵 Customers of Acme face a higher bill, and some will look around at renewal. List the prospects who use Acme, and contact them before they renew.

Source: Acme/pricing.md</content>
    <category term="pricing" />
  </entry>
</feed>
