const byId = (id) => document.getElementById(id);
let previewed = null;

async function call(path, options) {
  const response = await fetch(path, options);
  const reply = await response.json();
  byId("notice").textContent = reply.error ?? "";
  return response.ok ? reply : null;
}

function show(link) {
  const item = document.createElement("li");
  item.append(Object.assign(document.createElement("a"), { href: link.url, textContent: link.title, rel: "nofollow ugc" }));
  byId("articles").prepend(item);
}

byId("lookup").addEventListener("submit", async (event) => {
  event.preventDefault();
  previewed = await call("/api/preview?" + new URLSearchParams(new FormData(event.target)));
  byId("suggestion").hidden = !previewed;
  byId("title").value = previewed?.title ?? "";
});

byId("add").addEventListener("click", async () => {
  const body = JSON.stringify({ url: previewed.url, title: byId("title").value, topic: byId("topic").value });
  const link = await call("/api/links", { method: "POST", headers: { "Content-Type": "application/json" }, body });
  if (link) show(link);
});

call("/api").then((index) => byId("topic").append(...Object.keys(index.topics).map((name) => new Option(name))));
call("/api/links").then((list) => list.items.reverse().forEach(show));
