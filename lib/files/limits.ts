/** The limits that apply outside the files module. A test holds them to those of src/formats. */
export const LIMITS = {
  fileBytes: 512 << 20,
  pixels: 120_000_000,
  /** Larger images are reduced until their shorter side is this long. */
  shorterSide: 512,
  /** Over all the files of one reading, after photographs are reduced: 1.2 GB. */
  totalValues: 300_000_000,
} as const;
