function drawCurve(canvas, plot) {
  const pen = canvas.getContext("2d");
  const step = canvas.width / (plot.heights.length - 1);
  plot.heights.forEach((metres, quarter) => pen.lineTo(quarter * step, canvas.height * (1 - metres / 8)));
  pen.stroke();
  pen.fillText(plot.station, 8, 14);
}
