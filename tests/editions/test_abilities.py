"""Each ability that came with the second edition, on a card called `pupil`."""

import pytest

import dwarven_smithy as ds
from dwarven_smithy.plugin import RESOURCE_DECK, WORKSHOP, Position
from dwarven_smithy.testing import arrange, next_turn, play
from plugins.kit import going, plugin
from support import CARDS, guild, legal, refusal, rules_with, seat, table


def taught(ability, **position):
    return arrange(rules_with(ability), **{"apprentices": "pupil", **position})


def charges(state):
    return [counters.count for counters in table(state).counters]


def test_stipend_pays_in_its_owners_turns_alone():
    state = next_turn(next_turn(taught("stipend 2")))
    assert (seat(state).coins, seat(state, 1).coins) == (19, 15)


def test_polish_raises_every_item_but_no_tool_or_resource():
    position = Position(taught("polish 3"))
    assert [position.value(0, card) for card in ("axe", "nail", "anvil", "iron")] == [15, 6, 6, 1]


def test_reclaim_keeps_one_metal_a_turn_and_none_from_the_market():
    state = play(taught("reclaim metal", crafts="axe, nail", market="gold"), "discard gold")
    state = next_turn(state)
    assert seat(state).workshop == ("iron",)
    assert sorted(table(state).discards) == ["axe", "gold", "iron", "iron", "nail", "ruby"]


def test_reclaim_keeps_the_cheapest_metal_of_the_payment():
    torc = guild("torc", "item", "gold + iron + ruby", 9, type="mundane")
    rules = ds.Rules(cards=[*rules_with("reclaim metal").cards.values(), torc])
    state = next_turn(arrange(rules, apprentices="pupil", crafts="torc"))
    assert seat(state).workshop == ("iron",)


def test_reclaim_leaves_a_plugins_discard_from_the_workshop_alone():
    house = plugin(actions=[going(lambda game: game.discard("iron", WORKSHOP, 0))])
    rules = rules_with("reclaim metal").replace(plugins=[house])
    assert seat(play(arrange(rules, apprentices="pupil", workshop="iron"), "go")).workshop == ()


def test_a_plugin_is_not_told_that_it_has_a_card_which_prospect_took():
    drawn = []
    house = plugin(actions=[going(lambda game: drawn.append(game.draw(0, RESOURCE_DECK)))])
    rules = rules_with("prospect").replace(plugins=[house])
    state = play(arrange(rules, apprentices="pupil", resource_deck="ruby, gold"), "go", "go")
    assert (drawn, seat(state).workshop) == ([None, "gold"], ("raw ruby",))


def test_prospect_sends_the_first_resource_of_a_turn_to_a_full_workshop():
    state = taught("prospect", workshop="7 iron", guild_deck="axe", resource_deck="ruby, gold")
    state = play(state, "end", "draw guild", "draw resource", "draw resource")
    assert (seat(state).hand, seat(state).workshop[7:]) == (("axe", "gold"), ("raw ruby",))


def test_second_shift_refines_and_draws_in_place_of_the_first_end():
    state = taught("second-shift", hand="nail, iron", resource_deck="gold")
    state = play(state, "play iron to workshop", "end")
    state = play(state, "craft nail from hand with iron", "play gold to workshop", "end")
    assert (table(state).phase, seat(state).workshop) == ("draw", ("raw gold",))
    assert table(play(taught("second-shift"), "end")).phase == "draw"


def test_piecework_pays_for_each_item_until_the_card_leaves():
    state = next_turn(taught("piecework 2 4", crafts="nail, sword"))
    assert (seat(state).coins, charges(state)) == (15 + 3 + 4, [1])
    state = next_turn(taught("piecework 2 4", crafts="3 nail"))
    assert (seat(state).coins, seat(state).apprentices) == (15 + 3 * 3 + 2 * 4, ())
    assert "pupil" in table(state).discards


def test_a_tool_leaves_with_its_last_charge_too():
    rules = ds.Rules(cards=[*CARDS.values(), guild("file", "tool", "iron", 1, "piecework 1 4")])
    state = next_turn(arrange(rules, tools="file", crafts="nail"))
    assert (seat(state).coins, seat(state).tools) == (15 + 3 + 4, ())


def test_overtime_gives_one_extra_turn_even_in_the_last_round():
    state = next_turn(taught("overtime 1", apprentices="", crafts="pupil", turns_left=2))
    assert seat(state).apprentices == ()
    state = next_turn(state)
    assert (state.to_act, Position(state).is_extra_turn) == (0, True)
    assert next_turn(state).is_over


def test_levy_takes_what_a_rival_pays_the_bank_while_it_has_charges():
    state = next_turn(play(taught("levy 2", warehouse="4 iron"), "buy iron to market"), 1)
    state = play(state, *["buy iron to market"] * 3)
    assert (seat(state).coins, seat(state, 1).coins) == (15 - 3 + 2 * 3, 15 - 3 * 3)
    assert seat(state).apprentices == ()


def test_scrounge_takes_a_discarded_resource_once_a_turn():
    state = taught("scrounge 2", discards="ruby, axe, 2 gold")
    assert legal(state) == {"rummage for gold", "rummage for ruby", "end"}
    assert "not among the discarded resources" in str(refusal(state, "rummage for axe"))
    state = play(state, "rummage for ruby")
    assert (seat(state).workshop, charges(state)) == (("ruby",), [1])
    assert refusal(state, "rummage for gold").code == "already-used"
    assert seat(play(next_turn(state), "rummage for gold")).apprentices == ()
    crowded = taught("scrounge 2", discards="ruby", workshop="7 iron")
    assert "workshop is full" in str(refusal(crowded, "rummage for ruby"))


def test_gossip_pays_for_a_rivals_kings_items_face_up_or_down():
    rival = {"hand": "sword, nail", "market": "orb", "workshop": "3 iron, gold, ruby"}
    state = taught("gossip 3", hand="sword", workshop="2 iron", others={1: rival})
    state = next_turn(play(state, "craft sword from hand with iron iron"), 1)
    state = play(
        state,
        "craft sword from hand with iron iron",
        "craft orb from market with gold ruby",
        "craft nail from hand with iron",
    )
    assert seat(state).coins == 15 + 2 * 3


def test_gossip_minds_the_next_seat_alone():
    rival = {"hand": "sword", "workshop": "2 iron"}
    state = taught("gossip 3", players=3, others={1: rival, 2: rival})
    for crafter in (1, 2):
        state = play(next_turn(state, crafter), "craft sword from hand with iron iron")
        assert seat(state).coins == 15 + 3


def test_imitate_gives_the_abilities_of_the_first_apprentices_clockwise():
    miner = {"apprentices": "miner"}
    state = taught("imitate", players=4, others={1: {"tools": "anvil"}, 2: miner, 3: miner})
    assert seat(state).limits.draws == 5
    assert Position(state).recipes(0, "axe") == (("iron", "iron", "ruby"),)
    assert seat(taught("imitate")).limits.draws == 4


def test_gossip_and_imitate_pass_over_a_seat_that_has_left():
    others = {1: {"apprentices": "miner"}, 2: {"hand": "sword", "workshop": "2 iron"}}
    state = taught("gossip 3; imitate", players=3, others=others)
    assert seat(state).limits.draws == 5
    state = ds.Match(state).leave(1).state
    assert (Position(state).left, seat(state).limits.draws) == ((1,), 4)
    state = play(next_turn(state, 2), "craft sword from hand with iron iron")
    assert seat(state).coins == 15 + 3


def test_imitate_gives_nothing_that_needs_a_charge():
    rival = {"apprentices": "scrounger"}
    rules = ds.Rules.edition(2)
    state = arrange(rules, apprentices="understudy", discards="ruby", others={1: rival})
    assert legal(state) == {"end"}


def with_relic(ability):
    relic = guild("relic", "kings-item", "gold + ruby", 10, ability, type="shield")
    return ds.Rules(cards=[*CARDS.values(), relic])


@pytest.mark.parametrize(
    ("ability", "bonus"),
    [
        ("tribute apprentices 2", 2),
        ("tribute tools 2", 4),
        ("tribute kings-items 2", 8),
        ("assortment 2", 6),
    ],
)
def test_a_kings_items_bonus_counts_once_it_is_completed(ability, bonus):
    holdings = {"apprentices": "miner", "tools": "anvil, loupe", "hand": "relic", "turns_left": 0}
    state = arrange(with_relic(ability), kings_items="relic, 2 orb, sword", **holdings)
    assert ds.result(next_turn(state)).scores[0] == 15 + 10 + 2 * 15 + 10 + bonus


def test_a_rival_cannot_tell_a_face_down_card_by_its_bonus():
    def seen_by_rival(card):
        rules = with_relic("tribute tools 2")
        state = arrange(rules, hand=card, workshop="gold, ruby", tools="anvil", guild_deck="axe")
        state = play(state, f"craft {card} from hand with gold ruby")
        return ds.view(next_turn(next_turn(state), 1), 1).players[0]

    assert seen_by_rival("relic") == seen_by_rival("orb")
    assert set(seen_by_rival("relic").kings_items[0].could_be) == {"crown", "orb", "relic"}
