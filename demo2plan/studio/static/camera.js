// The webcam, with the reasons why it may not open.

const NO_CAMERA = {
  NotAllowedError: "The browser may not use the camera. Allow it, by the icon in the address bar.",
  NotFoundError: "No camera was found. Plug one in, or use a file from a phone.",
  NotReadableError: "The camera is busy. Close the program that is using it.",
};

// Gives why it cannot be opened, or else null.
export async function openCamera(video) {
  try {
    closeCamera(video);
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { width: { ideal: 1280 } } });
    await video.play();
    return null;
  } catch (error) {
    closeCamera(video);
    return NO_CAMERA[error.name] ?? `The camera cannot be used: ${error.message}`;
  }
}

export function closeCamera(video) {
  video.srcObject?.getTracks().forEach((track) => track.stop());
  video.srcObject = null;
}
