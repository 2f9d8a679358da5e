// Sends a submission's file as the body of a request, and shows how much of it has gone.

const form = document.querySelector("[data-upload]");

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  const [file] = form.querySelector("input").files;
  const [button, progress, problem] = ["button", "progress", ".problem"].map((each) => form.querySelector(each));
  const report = (message) => {
    problem.textContent = message;
    problem.hidden = !message;
    progress.hidden = Boolean(message);
    button.disabled = !message;
  };
  // The server would refuse it too, but a browser reads no reply until it has sent everything.
  if (file.size > form.dataset.megabytes * 1e6) return report(`An upload may have ${form.dataset.megabytes} MB at most.`);
  report("");

  const upload = new XMLHttpRequest(); // unlike fetch, it tells its progress
  upload.open("POST", `${form.dataset.upload}?${new URLSearchParams({ file: file.name })}`);
  upload.setRequestHeader("Accept", "application/json");
  upload.responseType = "json";
  upload.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
  upload.onloadend = () => {
    if (upload.status === 202) location.assign(`/submissions/${upload.response.id}`);
    else report(upload.response?.message ?? "The upload did not get through. Try again.");
  };
  upload.send(file);
});
