// What can go wrong, sorted by what the caller should do next.

export class ForewordError extends Error {
  override name = "ForewordError";

  /** `status` is the HTTP status, if the server answered. */
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** A setting or a request is wrong, and would be refused again. */
export class Invalid extends ForewordError {
  override name = "Invalid";
}

/** The key is unknown or revoked. */
export class Unauthorised extends ForewordError {
  override name = "Unauthorised";
}

/** The key does not grant this on this dataset. */
export class Forbidden extends ForewordError {
  override name = "Forbidden";
}

/** The key sends too many requests. */
export class RateLimited extends ForewordError {
  override name = "RateLimited";
}

/** The server, or its database, did not answer in time. */
export class Unreachable extends ForewordError {
  override name = "Unreachable";
}
