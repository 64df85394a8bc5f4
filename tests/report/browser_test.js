// Frames the pages of write_pages.cpp at two widths, checks them, and replaces the document with the outcome.
'use strict';

const HOSTILE = `<script>alert(1)</script>"'><img src=x onerror=alert(1)></title></svg>&amp;{0}=1+1`;
const EVERY_SECTION = 'verdict forecast actuals steps search loss coverage data attention facts';
const SECTIONS = {
  full: EVERY_SECTION,
  bare: 'verdict forecast',
  one_step: 'verdict forecast actuals search loss coverage data attention facts',
  long: EVERY_SECTION,
  hostile: EVERY_SECTION,
  harmless: EVERY_SECTION,
  long_names: EVERY_SECTION,
};

const all = (root, selector) => [...root.querySelectorAll(selector)];
const box = (element) => element.getBoundingClientRect();
const visible = (root, selector) => all(root, selector).filter((element) => box(element).width > 0);
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

function checkSelfContained(page, check) {
  check(all(page, 'script, link, img, image, use, iframe, object, embed, [src], [href]').length === 0,
        'an element runs or loads something');
  check(!/url\(|@import/.test(page.querySelector('style').textContent), 'the style sheet loads something');
  check(page.defaultView.getComputedStyle(page.querySelector('section')).borderTopStyle === 'solid',
        'the style sheet is not applied');
  const script = page.createElement('script');
  script.textContent = 'window.hasRunScript = true';
  page.head.append(script);
  script.remove();
  check(!page.defaultView.hasRunScript, 'the policy lets a script run');
}

function checkLayout(page, width, check) {
  for (const folded of all(page, 'details')) {
    check(!folded.open, 'the numbers are not folded');
    folded.open = true;
  }
  check(page.defaultView.innerWidth === width, 'the frame has the wrong width');
  const fits = (element) => element.scrollWidth <= element.clientWidth;
  check(fits(page.documentElement), 'the page scrolls sideways');
  for (const section of all(page, 'section')) {
    check(fits(section) && all(section, '.sheet, td').every(fits), `${section.id}: something overflows sideways`);
  }
  for (const plot of all(page, '.plot')) {
    const section = plot.closest('section');
    const labels = visible(plot, 'text').map(box);
    check(box(plot).width >= 240, `${section.id}: the chart is squeezed`);
    check(visible(plot, 'path').length > 0, `${section.id}: the chart is empty`);
    check(visible(plot, '.narrow text, .wide text').length >= 2, `${section.id}: the time axis lacks labels`);
    check(labels.every((label) => label.height >= 11), `${section.id}: a label is too small`);
    check(labels.every((label) => label.left >= box(section).left && label.right <= box(section).right),
          `${section.id}: a label sticks out`);
    check(labels.every((label, i) => !labels.slice(0, i).some((other) => overlap(label, other))),
          `${section.id}: labels overlap`);
  }
}

// Reads the chart as a person would, from its grid lines, and compares with the table below it.
function checkChartAgainstTable(page, check) {
  const section = page.getElementById('forecast');
  const number = (element) => Number(element.textContent.replaceAll(',', ''));
  const values = all(section, '.levels text').map(number);
  const heights = all(section, '.grid').map((line) => box(line).top);
  const valueAt = (y) => values[0] + (y - heights[0]) * (values[1] - values[0]) / (heights[1] - heights[0]);
  const line = box(section.querySelector('.plot .model'));
  const forecast = all(section, 'tbody td:first-of-type').map(number);
  const tolerance = (values.at(-1) - values[0]) / 100;
  check(forecast.length === 24, 'the table does not hold the horizon');
  check(Math.abs(valueAt(line.top) - Math.max(...forecast)) < tolerance, 'the peak is drawn in the wrong place');
  check(Math.abs(valueAt(line.bottom) - Math.min(...forecast)) < tolerance, 'the trough is drawn in the wrong place');
}

function checkNamesStayText(hostile, harmless, check) {
  const shape = (page) => all(page, '*').map((element) => element.tagName + element.getAttributeNames()).join();
  const words = (page) => page.documentElement.textContent + all(page, '.plot').map((plot) => plot.ariaLabel);
  check(shape(hostile) === shape(harmless), 'a name made an element or an attribute');
  check(words(hostile) === words(harmless).replaceAll('harmless', HOSTILE), 'a name was changed');
  check(hostile.title === `Forecast of ${HOSTILE}`, 'the title lost the name');
}

const WIDTHS = [375, 1400];
for (const width of WIDTHS) {
  for (const name of Object.keys(SECTIONS)) {
    const frame = Object.assign(document.createElement('iframe'), {id: name + width, src: `${name}.html`, width});
    // Like a phone, the frame gives no room to a scroll bar.
    frame.scrolling = 'no';
    document.body.append(frame);
  }
}

addEventListener('load', () => {
  const failures = [];
  let checks = 0;
  for (const width of WIDTHS) {
    const pageOf = (name) => document.getElementById(name + width).contentDocument;
    for (const [name, sections] of Object.entries(SECTIONS)) {
      const check = (holds, fault) => {
        ++checks;
        if (!holds) failures.push(`FAILED ${name} at ${width} px: ${fault}`);
      };
      try {
        const page = pageOf(name);
        check(all(page, 'section').map((section) => section.id).join(' ') === sections, 'wrong sections');
        checkSelfContained(page, check);
        checkLayout(page, width, check);
        if (name === 'full') checkChartAgainstTable(page, check);
        if (name === 'harmless') checkNamesStayText(pageOf('hostile'), page, check);
      } catch (error) {
        check(false, error.stack);
      }
    }
  }
  document.body.textContent = `\n${failures.join('\n') || `PASSED ${checks} checks`}\n`;
});
