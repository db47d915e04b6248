// The controls that views share.
import { Icon, type IconName } from "./icon";

interface ButtonProps {
  icon?: IconName;
  label: string;
  isPressed?: boolean;
  onClick(): void;
}

export function Button({ icon, label, isPressed, onClick }: ButtonProps) {
  return (
    <button type="button" class="button" aria-pressed={isPressed} onClick={onClick}>
      {icon && <Icon name={icon} />}
      {label}
    </button>
  );
}

export function IconButton({ icon, label, onClick }: ButtonProps & { icon: IconName }) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

interface ChoiceProps<Value> {
  label: string;
  options: [Value, string][];
  value: Value;
  onChange(value: Value): void;
}

export function Choice<Value>({ label, options, value, onChange }: ChoiceProps<Value>) {
  return (
    <fieldset class="choice" aria-label={label}>
      {options.map(([option, text]) => (
        <Button
          key={text}
          label={text}
          isPressed={option === value}
          onClick={() => onChange(option)}
        />
      ))}
    </fieldset>
  );
}

/** A line of pairs such as ["Drag", "select a range"], below a view. */
export function Hints({ hints }: { hints: [string, string][] }) {
  return (
    <p class="hints">
      {hints.map(([gesture, effect]) => (
        <span key={gesture}>
          <kbd>{gesture}</kbd> {effect}
        </span>
      ))}
    </p>
  );
}
