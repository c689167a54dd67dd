// Tells foundry-vtt-types about the module's settings, flags and hooks.

import "@league-of-foundry-developers/foundry-vtt-types";

declare global {
  interface AssumeHookRan {
    ready: true;
  }

  interface SettingConfig {
    "knockdown.rules": string;
    "knockdown.address": string;
    "knockdown.token": string;
    "knockdown.attacks": boolean;
    "knockdown.offeredAttacks": boolean;
    "knockdown.roller": string;
    "knockdown.confirm": boolean;
    "knockdown.cards": string;
    "knockdown.staleMinutes": number;
    "knockdown.houseRules": string;
    "knockdown.conditions": string;
    "knockdown.lead": string;
    "knockdown.con": string;
    "knockdown.toldIdle": boolean;
    "knockdown.metFire": boolean;
  }

  interface FlagConfig {
    ChatMessage: { knockdown: { card: string } };
  }
}

declare module "@league-of-foundry-developers/foundry-vtt-types/configuration" {
  namespace Hooks {
    interface HookConfig {
      createDamageDialog: (payload: Record<string, unknown>) => void;
      destroyDamageDialog: (id: string) => void;
      "knockdown.registerHosts": (api: unknown) => void;
      "knockdown.preApply": (actor: Actor, result: unknown, events: unknown[]) => boolean | undefined;
      "knockdown.applied": (actor: Actor, result: unknown, events: unknown[]) => void;
    }
  }
}
