// For a shopkeeper: giving a product its photo.

import { byId } from "./dom.js";
import { Form } from "./form.js";
import { announce, api } from "./session.js";

const product = byId("photo-product", HTMLSelectElement);
const file = byId("photo", HTMLInputElement);

const UPLOAD_SECONDS = 120;

export const photos: Form = new Form("photos", async (ask) => {
  const [id, photo] = [Number(product.value), file.files?.[0]];
  if (photo === undefined) {
    photos.blame(file, "Choose a file.");
    return;
  }
  const result = await ask((signal) => api.setPhoto({ id }, { photo }, signal), UPLOAD_SECONDS);
  if (result.ok) {
    file.value = "";
    photos.say(`${result.value.name} has a new photo.`);
    announce("stale");
  } else if (result.code === "NOT_AN_IMAGE") {
    photos.blame(file, "This is not a JPEG, PNG or WebP image.");
  } else {
    photos.fail(result, (path) => (path === "id" ? undefined : file));
  }
});
