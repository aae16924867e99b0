// Asking the server. The token moves from the address to this origin's storage before anything else.

const address = new URL(location);
if (address.searchParams.has("token")) {
  localStorage.setItem("token", address.searchParams.get("token"));
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

export async function get(path, parameters, signal) {
  const headers = { Authorization: `Bearer ${localStorage.getItem("token")}` };
  const url = `/api/${path}?${new URLSearchParams(parameters)}`;
  const response = await fetch(url, { headers, signal }).catch(() => {
    throw new Error("The server does not answer. Is `recall serve` still running?");
  });
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => ({ detail: response.statusText }));
  throw new Error(refusal.detail);
}

/** Runs one task at a time: a newer one cancels the one before, unless it has the same key. */
export function latest(onError) {
  let controller, lastKey;
  return async (key, task) => {
    if (key && key === lastKey) return;
    controller?.abort();
    const { signal } = (controller = new AbortController());
    lastKey = key;
    try {
      await task(signal);
    } catch (error) {
      if (signal.aborted) return;
      lastKey = undefined;
      onError(error);
    }
  };
}
