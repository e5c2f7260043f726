"""The tree, the controls, the clients and the statistics."""

from pytest import approx
from selenium.webdriver.common.keys import Keys

from events import next_event
from harness import notification, wait_until
from scenes import BLUE, GREEN, RED
from stage import RED_BOX, add_box, two_boxes

SLIDER = "#controls [type=range]"


def test_controls_reach_their_client_and_a_held_slider_stays_where_it_is_held(page, sim):
    gravity = {"name": "gravity", "kind": "slider", "max": 20, "step": 5}
    sim.call("control.declare", **gravity, value=5)
    sim.call("control.declare", name="wind", kind="toggle")
    sim.call("control.declare", name="reset", kind="button")
    page.find("#controls button").click()
    page.find("[role=switch]").click()
    heard = [next_event(sim) for _ in range(2)]
    assert [(event["name"], event["value"]) for event in heard] == [("reset", 1), ("wind", 1)]
    assert page.texts("#controls legend") == ["sim"]

    page.mouse("Pressed", (0.25, 0.5), within=SLIDER)
    page.mouse("Moved", (0.75, 0.5), within=SLIDER)
    assert next_event(sim, lambda event: event["value"] != 5)["value"] == 15
    sim.call("control.declare", **gravity, value=0)
    sim.call("control.remove", name="reset")
    wait_until(lambda: not page.texts("#controls button"))
    assert page.find(SLIDER).get_property("value") == "15"
    page.mouse("Released", (0.75, 0.5), within=SLIDER)
    wait_until(lambda: page.find(SLIDER).get_property("value") == "0")

    page.find("#controls [type=number]").send_keys(Keys.BACKSPACE, "999", Keys.ENTER)
    assert next_event(sim)["value"] == 20


def test_names_that_look_like_markup_stay_text(server, visit):
    name = "<img src=x onerror=alert(1)>&amp;<b>"
    with server.connect(name=name, world=name) as client:
        two_boxes(client).send("node.update", id=RED_BOX, name=name)
        client.send("camera.create", id=9, name=f"{name}!", position=[0, -5, 0], target=[0, 0, 0])
        client.send("node.update", id=RED_BOX, parent=f"{name}?")
        assert len(client.commit_errors()) == 1
        client.call("control.declare", name=name, kind="toggle")

        page = visit(server.url)
        page.await_text("#empty-worlds button", name)
        page.find("#empty-worlds button").click()
        page.click(page.see(RED))
        page.await_text("#node-name", name)
        page.type("t")
        for place in [
            *["#world", "#camera", "#tree .name", "#node-path", "#node-facts", "#following"],
            *["#controls legend", "#controls label", "#clients", "#refusals"],
        ]:
            page.await_text(place, name)
        assert page.texts("#error-count") == ["1 error"]
        assert page.run("return document.querySelectorAll('img[onerror], b').length") == 0


def test_a_tree_of_100_000_is_searched_and_hides_for_one_viewer_alone(server, sim, visit):
    def node(id):
        parent = {"parent": id // 1000 * 1000} if id % 1000 else {}
        return notification("node.create", id=id, name=f"part {id}", **parent)

    sim.socket.sendall(b"".join(map(node, range(1000, 101_000))))
    add_box(sim, 9, GREEN, [0, 0, 2], name="Needle", parent=77_777)
    sim.commit()
    page, other = visit(server.url), visit(server.url, size=(300, 300))
    page.await_text("#tree-count", "100,004")

    page.type("/", "part")
    page.await_text("#tree-count", "100,000 of")
    page.type(Keys.ENTER, Keys.END)
    page.await_text("[aria-selected=true]", "part 100999")
    assert len(page.texts(".row")) < 60

    page.type("/", "777 PART 77777")
    wait_until(lambda: page.texts("#tree .name"), ["part 77000", "part 77777"].__eq__)
    page.type(Keys.ENTER, Keys.RIGHT)
    assert page.texts("#tree .name")[-1] == "Needle"

    page.type("/", "needle")
    wait_until(lambda: page.texts("#tree .name"), ["part 77000", "part 77777", "Needle"].__eq__)
    page.see(GREEN)
    page.click((0.5, 0.5), within=".row .eye")
    wait_until(lambda: not page.locate(GREEN))
    assert page.locate(RED)
    sim.send("destroy", id=RED_BOX)
    sim.commit()
    wait_until(lambda: not other.locate(RED))
    assert other.locate(GREEN)

    page.find("#hiding").click()
    page.see(GREEN)


def test_a_picked_node_is_revealed_10_000_deep_and_stays_so_as_the_tree_changes(page, sim):
    sim.send("node.create", id=100)
    for id in range(101, 10_100):
        sim.send("node.create", id=id, parent=id - 1)
    add_box(sim, 9, GREEN, [0, 0, 1.5], parent=10_099)
    sim.commit()
    page.click(page.see(GREEN))
    page.await_text("[aria-selected=true][aria-level='10001'] .name", "mesh 9")
    row, tree = page.find("[aria-selected=true]").rect, page.find("#tree").rect
    assert row["y"] + row["height"] == approx(tree["y"] + tree["height"], abs=1)

    sim.send("destroy", id=RED_BOX)
    sim.commit()
    page.await_text("#tree-count", "10,003")
    assert page.texts("[aria-selected=true] .name") == ["mesh 9"]


def test_the_keyboard_alone_walks_the_tree_and_opens_the_help(page):
    page.keys().key_down(Keys.SHIFT).send_keys(Keys.TAB * 2).key_up(Keys.SHIFT).perform()
    assert page.driver.switch_to.active_element.aria_role == "tree"
    page.type(Keys.DOWN, Keys.LEFT)
    assert page.texts("#tree .name") == ["cart", "blue"]
    page.type(Keys.RIGHT, Keys.RIGHT)
    page.await_text("#node-path", "cart/red")
    page.see(RED)
    page.type(Keys.SPACE)
    wait_until(lambda: not page.locate(RED))
    page.type(Keys.DOWN, Keys.ENTER)
    page.see(BLUE, lambda *point: point == approx((0.5, 0.5), abs=0.04))

    page.type(Keys.TAB)
    assert page.driver.switch_to.active_element.tag_name == "summary"
    page.type("?")
    page.await_text("#help", "Wireframe")
    page.type(Keys.ENTER)
    assert (page.texts("#help"), page.texts("#node-name")) == ([], ["blue"])
    nameless = "[...document.querySelectorAll('button')].filter(b => !b.ariaLabel && !b.innerText)"
    assert page.run(f"return {nameless}.filter(b => b.checkVisibility()).length") == 0


def test_the_graphs_show_traffic_while_the_scene_moves_and_none_at_rest(page, sim):
    def move_and_read():
        sim.send("node.update", id=RED_BOX, position=[-1, 0, 0.5 + sim.last_msgid % 5 / 10])
        sim.commit()
        return page.texts("figure:last-child .figure")

    wait_until(move_and_read, lambda rates: rates and all(r.split()[1:2] > ["0"] for r in rates))
    page.await_text("figure:first-child .figure", " ms")
    wait_until(lambda: page.texts("figure:last-child .figure") == ["sim 0 B/s", "page 0 B/s"])


def test_half_a_screen_has_room_for_the_names_of_the_world_and_the_camera(page, sim):
    sim.send("camera.create", id=900, name="eye", position=[0, -5, 0])
    sim.commit()
    wait_until(page.find("#camera").is_displayed)

    def widths():
        return [page.find(menu).rect["width"] for menu in ["#world", "#camera"]]

    page.resize((1920, 1080))
    roomy = widths()
    page.resize((960, 1080))
    assert widths() == roomy
