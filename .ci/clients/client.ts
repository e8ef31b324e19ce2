// A small client on the generated types. It knows no rule and no sentence of the game.
import type { Action, Event, SmithyError, Update, UpdateRules } from "./smithy.js";

export class Client {
  revision = 0;
  coinsEarned = 0;
  private rules?: UpdateRules;

  /** The lines of a screen. */
  receive(update: Update): string[] {
    const rules = (this.rules = update.rules ?? this.rules);
    if (!rules) throw new Error("the first update brings the rules");
    this.revision = update.revision;
    for (const { event } of update.events) this.coinsEarned += earnings(event);

    const hand = update.seat === null ? [] : update.view.players[update.seat].hand;
    return [
      ...update.events.map((told) => told.text),
      update.status,
      ...hand.map((id) => `${rules.labels.cards[id]} ${update.quotes[id].text ?? ""}`),
      ...update.actions.map(({ label, cards }) => [label, ...cards.map(([card]) => card)].join(" ")),
      ...update.unavailable.map((option) => `${option.label}: ${update.reasons[option.reason].message}`),
    ];
  }

  mustCatchUp(error: SmithyError): boolean {
    return error.code === "stale-revision";
  }
}

/** The type of an event tells the compiler its fields. */
function earnings(event: Event): number {
  switch (event.type) {
    case "sold":
    case "sold-to-bank":
      return event.coins;
    default:
      return 0;
  }
}

export const draw: Action = { type: "draw", deck: "guild" };
// @ts-expect-error There is no such deck.
export const badDraw: Action = { type: "draw", deck: "hand" };
// @ts-expect-error A sale names its card.
export const badSale: Action = { type: "sell" };
