import re

from markdown_it import MarkdownIt


def document(actor, sent):
    pages = [actor.get_markdown(thread_id=sent["thread_id"])]
    while pages[-1]["next_cursor"]:
        pages.append(actor.get_markdown(thread_id=sent["thread_id"], cursor=pages[-1]["next_cursor"]))
    return "".join(page["markdown"] for page in pages), len(pages)


def test_a_thread_reads_as_one_document(person, agent):
    file_id = agent.create_upload(name="plan.txt", text="A plan")["file_id"]
    sent = agent.ask("Ship it?", subject="Release", body="All **green**.", attachment_ids=[file_id])
    person.answer(sent, "Yes", text="Today")
    person.settle(sent, "Shipped")

    markdown, _ = document(person, sent)

    expected = [
        "# Release\n",
        "## Conclusion\n\nShipped",
        "## Ada, ",
        "All **green**.",
        "- [x] Yes\n- [ ] No",
        "[plan.txt](",
    ]
    places = [markdown.index(part) for part in [*expected, "## You, ", "Answer to “Ship it?”: Yes, Today"]]
    assert places == sorted(places)


def test_nobodys_text_becomes_html_or_swallows_the_next_post(person, agent):
    markup = "<img src=x> [a](b) *"
    sent = agent.ask(
        markup, options=[markup], subject=markup, project=markup, body="<b>x</b> `a<b` <!--\n```c\n#include <a>"
    )
    person.reply(sent, "The next post")

    html = MarkdownIt("commonmark").render(document(person, sent)[0])

    assert html.count("&lt;img src=x&gt; [a](b) *") == 4
    assert "&lt;b&gt;x&lt;/b&gt; <code>a&lt;b</code> &lt;!--" in html
    assert "#include &lt;a&gt;\n</code>" in html
    assert "<p>The next post</p>" in html


def test_a_long_thread_comes_whole_in_pages(agent):
    bodies = [f"{letter}" * 100_000 for letter in "abcdefghijklmnopq"]
    [*_, sent] = [agent.send_message(body=body, thread="Long", subject="Long") for body in bodies]

    markdown, pages = document(agent, sent)

    assert ([line for line in markdown.splitlines() if len(line) > 1000], pages) == (bodies, 2)


def test_each_posts_code_and_links_stay_its_own(person, agent):
    sent = agent.send_message(
        body="- ```sh\n  ls <a\n  ```\n\n[One][1] [1]\n\n    List<T>\n\n[1]: https://example.com/one"
    )
    person.reply(sent, "[Two][1]\n\n[1]: https://example.com/two")

    html = MarkdownIt("commonmark").render(document(person, sent)[0])

    assert re.findall(r'href="https://example.com/(\w+)">(\w+)', html) == [("one", "One"), ("one", "1"), ("two", "Two")]
    assert re.findall(r"<code[^>]*>(.*)\n", html) == ["ls &lt;a", "List&lt;T&gt;"]
