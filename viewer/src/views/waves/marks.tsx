// The small marks that stand for types, states and costs.
import { type InstructionType, TYPES, type WaveState } from "../../data/waves";
import { asPercent } from "../../ui/format";
import { useTheme } from "../../ui/use-theme";
import { asColor, STATE_LOOKS, TYPE_LOOKS, tokenLooks } from "./colors";

const LOOKS = { light: tokenLooks("light"), dark: tokenLooks("dark") };

export const useTokenLooks = () => LOOKS[useTheme()];

export function TypeMark({ type }: { type: InstructionType }) {
  const { fill, letter } = useTokenLooks()[TYPES.indexOf(type)];
  return (
    <span
      class="type-mark"
      title={`${type}: ${TYPE_LOOKS[type].meaning}`}
      style={{ background: fill }}
    >
      {letter}
    </span>
  );
}

export function StateMark({ state }: { state: WaveState }) {
  const { ink, height } = STATE_LOOKS[state];
  return (
    <span class="state-mark">
      <span style={{ height: asPercent(height), background: asColor(ink) }} />
    </span>
  );
}

export function CostBar({ value, most }: { value: number | null; most: number }) {
  return (
    <span class="cost-bar">
      {value ? <span style={{ width: asPercent(value / most) }} /> : null}
    </span>
  );
}
