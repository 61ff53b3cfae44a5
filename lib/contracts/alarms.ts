export interface Alarm {
  /** Null for a fault that cannot be logged or acknowledged. It lasts until the database is put right. */
  index: number | null;
  at: string | null;
  subject: string;
  message: string;
}
