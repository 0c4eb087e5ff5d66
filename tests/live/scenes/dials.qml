// Qt Quick: gradients, rotation, clipping, translucency and text.
import QtQuick 2.15
import QtQuick.Window 2.15

Window {
    width: 640; height: 240; visible: true

    Rectangle {
        id: panel
        anchors.fill: parent
        gradient: Gradient {
            GradientStop { position: 0; color: "#234" }
            GradientStop { position: 1; color: "#012" }
        }
        Repeater {
            model: 3
            Rectangle {
                x: 25 + 205 * index; y: 30; width: 180; height: 180; radius: 90; clip: true
                color: Qt.hsva(index / 3, 0.6, 0.9, 0.8)
                border { width: 5; color: "white" }
                Rectangle {
                    x: 87; y: 15; width: 6; height: 75; radius: 3
                    transformOrigin: Item.Bottom; rotation: 70 * index - 80; antialiasing: true
                }
                Text { anchors.horizontalCenter: parent.horizontalCenter; y: 115; text: 20 + 27 * index + "%"; font.pixelSize: 28 }
            }
        }
    }
    Timer {
        interval: 100; running: true
        onTriggered: panel.grabToImage(function (result) {
            result.saveToFile(Qt.application.arguments[Qt.application.arguments.length - 1])
            Qt.quit()
        })
    }
}
