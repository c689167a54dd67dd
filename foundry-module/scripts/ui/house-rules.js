import { ID, t } from "../foundry.js";
import { host } from "../hosts/host.js";
import { call } from "../service.js";
import { houseRules } from "../settings.js";
import { form, h, row, submit } from "../shared/dom.js";
import { fieldSet } from "../shared/fields.js";
import { KnockdownWindow, needDescription, promptly } from "./window.js";

/** The ruleset's options, as the rules describe them. Only what differs from the default is stored. */
export class HouseRules extends KnockdownWindow {
  /** @override */
  get title() {
    return t("houseRules.title");
  }

  /** @override */
  async content() {
    const { options, credit, example } = needDescription();
    const implied = host.options?.() ?? {};
    const fields = options.map((field) => ({ ...field, default: implied[field.id] ?? field.default }));
    const { element, read } = fieldSet(fields, houseRules(), t);
    element.classList.add("kd-list");
    const save = async () => {
      // Tried first: a bad option would have every blow refused.
      await promptly(call(`${host.ruleset}.resolve`, { combatant: example, options: read() }));
      await game.settings.set(ID, "houseRules", JSON.stringify(read()));
      await this.close();
    };
    return [form(save, element, h("small", {}, credit), row(submit(t("houseRules.save"))))];
  }
}
