"""What the tests of the HTML pages share: a headless Chromium, in which no page may log anything, and only a served one may fetch."""

import os
import shutil

from programs import InFolder
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

MARKUP = "</script><b>"


class InBrowser(InFolder):
    may_fetch = False

    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        offline = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
        for flag in ("--headless", "--disable-gpu", "--no-first-run", "--window-size=1300,1000", *offline):
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        fetched = self.browser.execute_script("return performance.getEntriesByType('resource').map(entry => entry.name)")
        own = self.browser.current_url
        self.browser.get("about:blank")
        # The browser itself logs each request that is refused.
        self.assertEqual([line for line in self.browser.get_log("browser") if not (self.may_fetch and line["source"] == "network")], [])
        self.assertEqual([address for address in fetched if not (self.may_fetch and address.startswith(own))], [])

    def until(self, holds):
        return WebDriverWait(self.browser, 30, 0.05, [StaleElementReferenceException]).until(lambda _: holds())

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def rows(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(row => [...row.cells].map(cell => cell.innerText))"
        return self.browser.execute_script(script, f"{selector} tbody tr")

    def keys(self, *keys):
        for key in keys:
            self.browser.switch_to.active_element.send_keys(key)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent.replaceAll('\\xa0', ' '))"
        return self.browser.execute_script(script, selector)

    def choose(self, label, choice):
        Select(self.browser.find_element(By.XPATH, f"//label[starts-with(., '{label}')]/select")).select_by_visible_text(choice)

    def resize(self, width, height=700):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})

    def in_sight(self, node):
        """Whether its middle is in the window, with nothing over it."""
        script = """const box = arguments[0].getBoundingClientRect();
            return arguments[0].contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))"""
        return self.browser.execute_script(script, node)

    def cut_off(self, selector):
        """The text of each node that reaches outside the window, or outside anything that holds it."""
        script = """return [...document.querySelectorAll(arguments[0])].filter(node => {
            const range = new Range();
            range.selectNodeContents(node);
            const text = range.getBoundingClientRect();
            for (let outer = node; text.width > 0 && outer !== document.body; outer = outer.parentElement) {
              const box = outer.getBoundingClientRect();
              if (text.right > box.right + 1 || text.left < box.left - 1 || text.bottom > box.bottom + 3) return true;
            }
            return text.right > innerWidth;
          }).map(node => node.textContent)"""
        return self.browser.execute_script(script, selector)

    def use_scheme(self, scheme):
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
