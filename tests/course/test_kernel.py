"""The kernels that the commands start."""

from jupyter_client.channels import AsyncZMQSocketChannel

from pgmcourse.course._kernel import for_each, launch

INTERACT = """
import ipywidgets, time
shown = ipywidgets.interactive(lambda n: print("n is", n), n=(0, 4))
shown.update()
display(shown)
time.sleep({pause})
"""


def in_kernels(work, folder, count=1):
    async def run(_):
        async with launch(folder) as kernel:
            return await work(kernel)

    return for_each(run, range(count), jobs=count)


def test_a_cell_with_an_output_widget_always_ends(tmp_path):
    async def work(kernel):
        for _ in range(40):
            await kernel.run(INTERACT.format(pause=0), 120)
        [printed] = await kernel.run("print(shown.out.outputs[-1]['text'], end='')", 120)
        return printed.text

    assert in_kernels(work, tmp_path, count=3) == ["n is 2\n"] * 3


def test_nothing_is_sent_while_a_reply_is_awaited(tmp_path, monkeypatch):
    events, send, receive = [], AsyncZMQSocketChannel.send, AsyncZMQSocketChannel.get_msg

    def sending(channel, message):
        events.append(message["msg_type"])
        send(channel, message)

    async def receiving(channel, timeout=None):
        message = await receive(channel, timeout)
        if message["msg_type"] == "execute_reply":
            events.append("execute_reply")
        return message

    async def work(kernel):
        monkeypatch.setattr(AsyncZMQSocketChannel, "send", sending)
        monkeypatch.setattr(AsyncZMQSocketChannel, "get_msg", receiving)
        await kernel.run(INTERACT.format(pause=0.5), 120)

    in_kernels(work, tmp_path)
    assert events[:3] == ["execute_request", "execute_reply", "comm_msg"]
