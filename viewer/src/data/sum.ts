/** An unknown value adds nothing. */
export const sumOf = (values: (number | null)[]) =>
  values.reduce((sum: number, value) => sum + (value ?? 0), 0);
