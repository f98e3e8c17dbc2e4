"""Mistakes in turning bytes into pictures and labels."""

from pipeline_sim.core.mistakes.entry import ANY, TORCH, Example, Fix, Mistake
from pipeline_sim.core.words import Text

_PERMUTED = {"view": "playground", "library": "torch", "shape": "3,32,32", "perm": "1,2,0"}

MISTAKES = (
    Mistake(
        "not_transposed",
        question=Text("Why is my picture nine grey copies?"),
        title=Text("The bytes were reshaped, but not transposed"),
        cause=Text(
            "CIFAR stores all the red values, then the green, then the blue. Reshaping straight to [32, 32, 3] "
            "makes each pixel from three neighbours of one colour, so it comes out grey."
        ),
        fixes=(Fix(ANY, Text("Reshape to [3, 32, 32], then transpose with [1, 2, 0]")),),
        symptoms=("picture",),
        examples=(Example(ANY, "layout", {"view": "mistakes"}),),
        keywords=Text("CIFAR, imshow, 3x3, small, black and white"),
    ),
    Mistake(
        "wrong_record_bytes",
        question=Text("Why is my first picture right, and the later ones shifted?"),
        title=Text("The size of a record is wrong"),
        cause=Text(
            "A CIFAR-10 record is 3,073 bytes: one label and 3,072 values. With any other size, each record "
            "starts further from its true place, and a pixel is read as its label."
        ),
        fixes=(
            Fix(
                ANY,
                Text("Count the label bytes in record_bytes"),
                Text("CIFAR-100 has two of them, so its records are 3,074 bytes."),
            ),
        ),
        symptoms=("labels",),
        examples=(Example(ANY, "layout", {"view": "mistakes", "step": "3"}),),
    ),
    Mistake(
        "channel_order",
        question=Text("Do the channels come first or last?"),
        title=Text("The channels are on the wrong axis"),
        cause=Text(
            "PyTorch and CIFAR's files put the channels first. TensorFlow, Pillow and Matplotlib put them last."
        ),
        fixes=(
            Fix(
                ANY,
                Text("Move the axis with transpose, or permute in PyTorch"),
                Text("reshape and view move no values, so they scramble the picture."),
            ),
        ),
        messages=("TypeError: Invalid shape (3, 32, 32) for image data",),
        symptoms=("other",),
        examples=(Example(ANY, "layout", {"step": "12"}),),
        keywords="NCHW, NHWC",
    ),
    Mistake(
        "bgr",
        question=Text("Why are red and blue swapped in my pictures?"),
        title=Text("BGR is taken for RGB"),
        cause=Text(
            "OpenCV gives each pixel as blue, green, red. Pillow, Matplotlib and most trained models expect red "
            "first. The shape is the same either way, so no error is raised."
        ),
        fixes=(
            Fix(
                ANY,
                Text("Convert each picture as you read it"),
                Text("Write cv2.cvtColor(image, cv2.COLOR_BGR2RGB), and convert back before cv2.imwrite."),
            ),
        ),
        examples=(Example(ANY, "layout", {"view": "mistakes", "step": "6"}),),
        keywords=Text("OpenCV, cv2, imread, wrong colours, color, blue faces"),
    ),
    Mistake(
        "channels_last",
        question=Text("Is channels_last the same as permute?"),
        title=Text("permute is used in place of channels_last"),
        cause=Text(
            "channels_last keeps the shape (batch, channel, height, width), and only changes the order in memory. "
            "permute changes the shape, so a convolution takes the height for the channels."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Keep the shape, and change the memory format"),
                Text("Write x.contiguous(memory_format=torch.channels_last)."),
            ),
        ),
        examples=(Example(TORCH, "layout", {"library": "torch", "step": "13"}),),
        keywords="memory_format, strides, NHWC",
    ),
    Mistake(
        "mixed_channels",
        question=Text("Why does Normalize fail on some of my pictures?"),
        title=Text("A picture has another number of channels"),
        cause=Text(
            "A grey picture has one channel, and one with transparency has four. The code expects another number, "
            "usually three."
        ),
        fixes=(
            Fix(
                ANY,
                Text("Convert each picture as you open it"),
                Text("Write Image.open(path).convert('RGB'). If all are grey, give Normalize one mean instead."),
            ),
        ),
        messages=("RuntimeError: output with shape [1, 28, 28] doesn't match the broadcast shape [3, 28, 28]",),
        keywords=Text("RGBA, alpha, PNG, grayscale"),
    ),
    Mistake(
        "size_mismatch",
        question=Text("Why can't I reshape my record?"),
        title=Text("A record is not the size that the code expects"),
        cause=Text(
            "A reshape must use every value, and no more. The count is off if the label is still attached, or if "
            "the bytes are decoded as another type or size than was written."
        ),
        fixes=(Fix(ANY, Text("Cut the label off, and decode with the type and size that were written")),),
        messages=("RuntimeError: shape '[3, 32, 32]' is invalid for input of size 3073",),
        symptoms=("other",),
    ),
    Mistake(
        "not_contiguous",
        question=Text("Why does view fail after permute?"),
        title=Text("view needs the values in order"),
        cause=Text(
            "permute, transpose and slicing change how a tensor is read, and move nothing in memory. view never "
            "copies, so it can't join axes that no longer lie side by side."
        ),
        fixes=(Fix(TORCH, Text("Use reshape, or call contiguous() before view")),),
        messages=("RuntimeError: view size is not compatible with input tensor's size and stride",),
        examples=(Example(TORCH, "layout", _PERMUTED | {"then": "view(-1)"}),),
    ),
    Mistake(
        "label_out_of_range",
        question=Text("Why is my label out of bounds?"),
        title=Text("A label is outside the model's classes"),
        cause=Text(
            "A label picks one of the model's outputs. With 10 outputs, every label must be a whole number from 0 to 9."
        ),
        fixes=(
            Fix(
                ANY,
                Text("Number the classes from 0, with one output for each"),
                Text("Print the smallest and the largest label to see what you have."),
                name="number",
            ),
            Fix(
                ANY,
                Text("If it means “no label”, tell the loss to ignore it"),
                Text(
                    "That is ignore_index in PyTorch, and ignore_class in Keras. If it is a real class, number the "
                    "classes from 0."
                ),
                name="ignore",
            ),
        ),
        messages=("IndexError: Target 10 is out of bounds.",),
        symptoms=("labels",),
    ),
    Mistake(
        "wrong_picture_type",
        question=Text("Why does a transform refuse my picture?"),
        title=Text("A transform gets the wrong type of picture"),
        cause=Text(
            "Each of torchvision's transforms takes only some types. ToTensor takes a PIL image or an array, "
            "Normalize takes a tensor, and Resize takes no array."
        ),
        fixes=(
            Fix(
                TORCH,
                Text("Convert the picture once, just before Normalize"),
                Text("Start from a PIL image. If the picture is a tensor already, leave ToTensor out."),
            ),
        ),
        messages=("TypeError: pic should be PIL Image or ndarray. Got <class 'torch.Tensor'>",),
    ),
    Mistake(
        "negative_stride",
        question=Text("Why can't a flipped array become a tensor?"),
        title=Text("A flipped array is read backwards"),
        cause=Text(
            "np.flip and [::-1] move nothing in memory, and only read it backwards. A tensor can't be read that way."
        ),
        fixes=(Fix(TORCH, Text("Call copy() on the array after the flip")),),
        messages=("ValueError: At least one stride in the given numpy array is negative",),
    ),
)
